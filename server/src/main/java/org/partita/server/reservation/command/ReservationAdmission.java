package org.partita.server.reservation.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.access.Acl;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Refusal;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationLimitFit;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PreemptLevels;
import org.partita.core.policy.PrimeTimeSetting;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.Quantity;
import org.partita.server.job.command.QueueResourceBounds;

/**
 * Admits a reservation only if a queue of its partition would admit it as a job, by that queue's access lists, bounds
 * and limits. An operator's reservation is exempt. A user whom acl_resv_users lists by name needs only to pass the
 * access lists.
 */
public record ReservationAdmission(ClusterState state, String partition, long now) {
    /** A placeholder for a partition that has no queue, so that the server's bounds and limits still apply. */
    private static final Queue NO_QUEUE = new Queue(
            "(none)",
            Settings.NONE.with(Queue.ENABLED, new BooleanValue(true)).with(Queue.STARTED, new BooleanValue(true)));

    /** The outcome of the admission check. */
    public sealed interface Result {}

    /** The admitted reservation, which records the queue whose rules apply to it. */
    public record Admitted(Reservation reservation) implements Result {}

    /** No queue would admit the reservation. */
    public record Refused(Reason reason) implements Result {}

    public Result check(Reservation wanted, boolean byOperator) {
        Owner owner = wanted.spec().owner();
        if (byOperator || (isInResvUserAcl(owner) && PartitionAccess.admits(state, partition, owner))) {
            return new Admitted(wanted.withAdmittedBy(null));
        }
        List<String> refusals = new ArrayList<>();
        List<Reservation> admitted = new ArrayList<>();
        for (Queue queue : candidateQueues(wanted)) {
            refusalReason(queue, wanted)
                    .or(() -> checkRouting(queue, wanted))
                    .ifPresentOrElse(refusals::add, () -> admitted.add(wanted.withAdmittedBy(queue.name())));
        }
        return admitted.stream()
                .filter(this::isWithinRunLimits)
                .findFirst()
                .or(() -> admitted.stream().findFirst())
                .<Result>map(Admitted::new)
                .orElseGet(() -> new Refused(new Reason.NotAdmitted(String.join("; ", refusals))));
    }

    private Optional<String> checkRouting(Queue queue, Reservation wanted) {
        Predicate<Queue> admits = each -> refusalReason(each, wanted).isEmpty();
        return wanted.spec().origin() != null || PartitionAccess.canEnter(state, queue, admits)
                ? Optional.empty()
                : Optional.of("no routing queue would pass it to " + queue.name());
    }

    /** Returns why a running job's resources may not be turned into a reservation. */
    Optional<Reason> checkForRunningJob(Job job) {
        return isInResvUserAcl(job.spec().owner())
                ? Optional.empty()
                : checkQueueAllowsReservations(state.queueOf(job)).map(Reason.NotAdmitted::new);
    }

    private boolean isInResvUserAcl(Owner owner) {
        Settings server = state.server().settings();
        return Stream.concat(
                        Stream.of(server.list(AclKind.RESV_USER.listAttribute()))
                                .filter(list -> AclKind.RESV_USER.isEnabled(server)),
                        state.schedOf(partition).map(sched -> sched.settings().list(Sched.ACL_RESV_USERS)).stream())
                .anyMatch(list -> Acl.admitsByName(list, owner.user(), owner.host()));
    }

    /** A reservation made for a job uses the nodes, and so the rules, of that job's queue. */
    private List<Queue> candidateQueues(Reservation wanted) {
        List<Queue> queues = Optional.ofNullable(wanted.spec().origin())
                .flatMap(origin -> state.queue(origin.queue()))
                .map(List::of)
                .orElseGet(() -> PartitionAccess.queuesOf(state, partition));
        return queues.isEmpty() ? List.of(NO_QUEUE) : queues;
    }

    private Optional<String> refusalReason(Queue queue, Reservation wanted) {
        boolean isForJob = wanted.spec().origin() != null;
        if (!isForJob && !queue.isEnabled()) {
            return Optional.of("queue " + queue.name() + " is not enabled");
        }

        if (!isForJob && state.hasTiedNodes(queue.name(), partition)) {
            return Optional.of("queue " + queue.name() + " runs jobs only on its own nodes");
        }
        try {
            Owner owner = wanted.spec().owner();
            AclKind.requireAdmitted(AclKind.GENERAL, queue.settings(), "queue " + queue.name(), owner);
            // Checking the first occurrence is enough: an alteration changes only that one, and those of a new
            // reservation are alike.
            long seconds = wanted.timetable().first().seconds();
            QueueResourceBounds.check(state.server(), queue, wanted.request().withWalltime(seconds));
            if (!isForJob && !wanted.hasReservedNodes()) {
                QueueResourceBounds.requireRoom(state, wanted.asJobIn(queue.name()), countedAsJobs());
            }
            return checkQueueAllowsReservations(queue)
                    .or(() -> isForJob ? Optional.empty() : checkContiguousWalltime(queue, wanted));
        } catch (Refusal refusal) {
            return Optional.of(Objects.requireNonNullElse(refusal.hint(), refusal.line()));
        }
    }

    /**
     * Returns the reservations that count as jobs under the limits. One that was made for a job is counted through that
     * job instead.
     */
    private List<Job> countedAsJobs() {
        return state.reservations().all().stream()
                .filter(other -> other.hasReservedNodes() && other.spec().origin() == null)
                .flatMap(other -> other.asJobForLimits().stream())
                .toList();
    }

    /**
     * A reservation's jobs are sure to start and are never preempted, which not every queue gives its own jobs. A
     * stopped queue therefore refuses reservations, and so does a preemptable one unless its resv_enable is True.
     */
    private Optional<String> checkQueueAllowsReservations(Queue queue) {
        if (!queue.isStarted()) {
            return Optional.of("queue " + queue.name() + " is not started");
        }
        Optional<Boolean> setting = queue.settings().find(Queue.RESV_ENABLE);
        if (setting.isPresent()) {
            return setting.get() ? Optional.empty() : Optional.of("resv_enable is False on queue " + queue.name());
        }
        Sched sched = state.schedOf(partition).orElseGet(state::defaultSched);
        return state.queues()
                .filter(other -> other.isEnabled()
                        && (other.runsIn(List.of(partition))
                                || (state.schedOf(partition).isPresent() && sched.serves(other)))
                        && state.reservations().ofQueue(other.name()).isEmpty()
                        && preempts(sched.settings(), other, queue))
                .findFirst()
                .map(other -> "jobs of queue " + queue.name() + " give way to those of " + other.name()
                        + ", and a reservation would not; a manager may set resv_enable on the queue");
    }

    private static boolean preempts(Settings policy, Queue higher, Queue lower) {
        long express = policy.get(PolicyAttributes.PREEMPT_QUEUE_PRIO);
        return (PrimeTimeSetting.value(policy, PolicyAttributes.PREEMPTIVE, true)
                        || PrimeTimeSetting.value(policy, PolicyAttributes.PREEMPTIVE, false))
                && policy.get(PolicyAttributes.PREEMPT_PRIO).uses(PreemptLevels.Trait.EXPRESS_QUEUE)
                && higher.priority() >= express
                && higher.priority() > lower.priority();
    }

    private Optional<String> checkContiguousWalltime(Queue queue, Reservation wanted) {
        return Optional.ofNullable(
                        QueueResourceBounds.maxResources(state.server(), queue).get(BuiltInResources.WALLTIME))
                .filter(max ->
                        ContiguousReservedTime.longestSeconds(state, partition, wanted) > ((Quantity) max).amount()
                                || ContiguousReservedTime.restartsTooSoon(state, wanted, now))
                .map(max ->
                        "with the time that its owner has reserved next to it, it holds its nodes for longer than the "
                                + max.text() + " that queue " + queue.name() + " takes");
    }

    private boolean isWithinRunLimits(Reservation wanted) {
        ReservationLimitFit limits = new ReservationLimitFit(state, wanted, now);
        return wanted.timetable().occurrences().stream()
                .allMatch(each -> limits.checkDuring(Math.max(now, each.start()), each.end())
                        .isEmpty());
    }
}
