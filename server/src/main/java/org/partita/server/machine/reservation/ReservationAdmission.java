package org.partita.server.machine.reservation;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.access.Acl;
import org.partita.core.access.Gate;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Refusal;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.fit.Reason;
import org.partita.core.fit.RunLimitFit;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PreemptLevels;
import org.partita.core.policy.Timed;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Flag;
import org.partita.core.value.Quantity;
import org.partita.server.machine.job.QueueBounds;

/**
 * Holds a reservation to what a queue of its partition would admit as a job: the queue's access lists, bounds and limits.
 * An operator's is exempt. A user whom acl_resv_users lists by name needs only to pass the access lists.
 */
public record ReservationAdmission(ClusterState state, String partition, long now) {
    /** Stands in where a partition has no queue, so that the server's bounds and limits still apply. */
    private static final Queue NO_QUEUE = new Queue(
            "(none)", Settings.NONE.with(Queue.ENABLED, new Flag(true)).with(Queue.STARTED, new Flag(true)));

    /** What came of it. */
    public sealed interface Result {}

    /** The reservation, with the queue that it is held to. */
    public record Admitted(Reservation reservation) implements Result {}

    /** No queue would have it. */
    public record Refused(Reason reason) implements Result {}

    public Result judge(Reservation wanted, boolean byOperator) {
        Owner owner = wanted.spec().owner();
        if (byOperator || (isListed(owner) && PartitionAccess.admits(state, partition, owner))) {
            return new Admitted(wanted.admitted(null));
        }
        List<String> refusals = new ArrayList<>();
        List<Reservation> admitted = new ArrayList<>();
        for (Queue queue : candidates(wanted)) {
            refusal(queue, wanted)
                    .or(() -> PartitionAccess.canEnter(
                                            state,
                                            queue,
                                            each -> refusal(each, wanted).isEmpty())
                                    || wanted.spec().origin() != null
                            ? Optional.empty()
                            : Optional.of("no routing queue would pass it to " + queue.name()))
                    .ifPresentOrElse(refusals::add, () -> admitted.add(wanted.admitted(queue.name())));
        }
        return admitted.stream()
                .filter(this::keepsRunLimits)
                .findFirst()
                .or(() -> admitted.stream().findFirst())
                .<Result>map(Admitted::new)
                .orElseGet(() -> new Refused(new Reason.NotAdmitted(String.join("; ", refusals))));
    }

    /** Why a running job may not have a reservation made around it. */
    Optional<Reason> aroundRunning(Job job) {
        return isListed(job.spec().owner())
                ? Optional.empty()
                : unwilling(state.queueOf(job)).map(Reason.NotAdmitted::new);
    }

    private boolean isListed(Owner owner) {
        Settings server = state.server().settings();
        return Stream.concat(
                        Stream.of(server.list(Gate.RESV_USER.list())).filter(list -> Gate.RESV_USER.isEnabled(server)),
                        state.schedOf(partition).map(sched -> sched.settings().list(Sched.ACL_RESV_USERS)).stream())
                .anyMatch(list -> Acl.names(list, owner.user(), owner.host()));
    }

    /** One that is made for a job has the nodes, and so the rules, of that job's queue. */
    private List<Queue> candidates(Reservation wanted) {
        List<Queue> queues = Optional.ofNullable(wanted.spec().origin())
                .flatMap(origin -> state.queue(origin.queue()))
                .map(List::of)
                .orElseGet(() -> PartitionAccess.queuesOf(state, partition));
        return queues.isEmpty() ? List.of(NO_QUEUE) : queues;
    }

    private Optional<String> refusal(Queue queue, Reservation wanted) {
        boolean isForJob = wanted.spec().origin() != null;
        if (!isForJob && !queue.isEnabled()) {
            return Optional.of("queue " + queue.name() + " is not enabled");
        }

        if (!isForJob && state.hasTiedNodes(queue.name(), partition)) {
            return Optional.of("queue " + queue.name() + " runs jobs only on its own nodes");
        }
        try {
            Gate.require(
                    Gate.GENERAL,
                    queue.settings(),
                    "queue " + queue.name(),
                    wanted.spec().owner());
            // An alteration concerns the next occurrence, and those of a new reservation are alike.
            QueueBounds.check(
                    state.server(),
                    queue,
                    wanted.request().withWalltime(wanted.timetable().first().seconds()));
            if (!isForJob && !wanted.holdsNodes()) {
                QueueBounds.requireRoom(state, wanted.asJobIn(queue.name()), countedAsJobs());
            }
            return unwilling(queue).or(() -> isForJob ? Optional.empty() : heldTooLong(queue, wanted));
        } catch (Refusal refusal) {
            return Optional.of(Objects.requireNonNullElse(refusal.hint(), refusal.line()));
        }
    }

    /** One that was made for a job is counted through that job. */
    private List<Job> countedAsJobs() {
        return state.reservations().all().stream()
                .filter(other -> other.holdsNodes() && other.spec().origin() == null)
                .flatMap(other -> other.countedAs().stream())
                .toList();
    }

    /** A reservation's jobs start and are never preempted, which not every queue gives its own. */
    private Optional<String> unwilling(Queue queue) {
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
        return (Timed.value(policy, PolicyAttributes.PREEMPTIVE, true)
                        || Timed.value(policy, PolicyAttributes.PREEMPTIVE, false))
                && policy.get(PolicyAttributes.PREEMPT_PRIO).uses(PreemptLevels.Trait.EXPRESS_QUEUE)
                && higher.priority() >= express
                && higher.priority() > lower.priority();
    }

    private Optional<String> heldTooLong(Queue queue, Reservation wanted) {
        return Optional.ofNullable(QueueBounds.most(state.server(), queue).get(BuiltIn.WALLTIME))
                .filter(most -> ReservedStretch.seconds(state, partition, wanted) > ((Quantity) most).amount()
                        || ReservedStretch.beginsAnew(state, wanted, now))
                .map(most ->
                        "with the time that its owner has reserved next to it, it holds its nodes for longer than the "
                                + most.text() + " that queue " + queue.name() + " takes");
    }

    private boolean keepsRunLimits(Reservation wanted) {
        RunLimitFit limits = new RunLimitFit(state, wanted, now);
        return wanted.timetable().occurrences().stream()
                .allMatch(each ->
                        limits.during(Math.max(now, each.start()), each.end()).isEmpty());
    }
}
