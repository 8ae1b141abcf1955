package org.partita.tests.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.job.RunId;
import org.partita.core.json.Json;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.RunMode;
import org.partita.server.accounting.record.UsageInterval;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ChangeEntry;

/**
 * Checks an invariant for each of the six rules across features in docs/architecture.md, independently of the server's
 * own checks.
 */
final class CrossFeatureRuleChecker {
    /** This is more than a scheduler's longest backoff after refused proposals. */
    private static final int MAX_SECONDS_STRANDED = 70;

    private static final int MAX_SECONDS_CLOCK_STOPPED = 3;

    private final MutableClusterState state = new MutableClusterState();
    private final Map<Long, Set<String>> triedOn = new HashMap<>();
    private final Map<Long, Integer> firstAttemptBegun = new HashMap<>();
    private Map<RunId, Integer> secondsStranded = Map.of();
    private Map<RunId, Integer> secondsClockStopped = Map.of();

    /** Checks one committed change. Call it for every change, in order. */
    void checkEntry(ChangeEntry entry) {
        Change change = entry.change();
        if (change instanceof Change.PutJob || change instanceof Change.PutReservation) {
            require(
                    1,
                    Json.read(Json.bytes(change), Change.class).equals(change),
                    "what was stored reads back otherwise",
                    change);
        }
        if (change instanceof Change.PutJob put) {
            checkJob(entry, put.job(), state.job(put.id()).orElse(null));
            state.job(put.id()).ifPresent(before -> checkWait(entry, put.job(), before));
        } else if (change instanceof Change.PutReservation put) {
            checkReservation(
                    entry,
                    put.reservation(),
                    state.reservations().find(put.number()).orElse(null));
        }
        state.apply(change);
        if (change instanceof Change.PutJob put) {
            put.job().activeRun().stream()
                    .flatMap(run -> run.placement().nodes())
                    .forEach(this::checkMemory);
        }
    }

    void began(LaunchSpec launchSpec) {
        int first =
                firstAttemptBegun.merge(launchSpec.run().job(), launchSpec.run().attempt(), Math::min);
        require(
                6,
                first == launchSpec.run().attempt() || launchSpec.appends(),
                "a rerun replaces the output of job",
                launchSpec.run());
    }

    /** Checks liveness. Call it once a second while there are no faults. */
    void checkProgress() {
        secondsStranded = countConsecutiveSeconds(secondsStranded, this::couldResume);
        secondsStranded.forEach((run, seconds) ->
                require(2, seconds <= MAX_SECONDS_STRANDED, "its nodes are free, and it stays suspended", run));
        secondsClockStopped = countConsecutiveSeconds(secondsClockStopped, this::isClockStoppedForHeldChildren);
        secondsClockStopped.forEach((run, seconds) -> require(
                3, seconds <= MAX_SECONDS_CLOCK_STOPPED, "its clock stands while all its children are held", run));
    }

    boolean hasPendingProgressChecks() {
        return !secondsStranded.isEmpty() || !secondsClockStopped.isEmpty();
    }

    private void checkJob(ChangeEntry entry, Job job, Job before) {
        boolean starts = job.activeRun().isPresent() && (before == null || before.isPending());
        if (starts) {
            Placement placement = job.activeRun().orElseThrow().placement();
            triedOn.computeIfAbsent(JobIds.numberOf(job.id()), id -> new HashSet<>())
                    .addAll(placement.moms());
            placement
                    .lenders()
                    .forEach(lender -> require(
                            3,
                            admits(lender, job.spec().owner(), 0),
                            "it borrows from a partition that refuses its owner",
                            job.runId()));
            long booked = Placement.takenBy(placement.parts()).amount(BuiltInResources.MEM);
            require(
                    3,
                    booked >= job.request().select().totals().amount(BuiltInResources.MEM),
                    "it books less than its mem",
                    job.runId());
        }
        if (entry.action() == ChangeAction.REQUEUED && isHeldBySystem(job) && !isHeldBySystem(before)) {
            require(
                    5,
                    triedOn.get(JobIds.numberOf(job.id())).size() > 1,
                    "it is held for failing on one node",
                    job.runId());
        }
        for (UsageInterval interval : entry.records(UsageInterval.class)) {
            if (interval.isWait()) {
                continue;
            }
            boolean isAlone = interval.part().exclusion() != Placement.Exclusion.NONE
                    && state.reservations().ofQueue(job.queue()).isEmpty();
            long cpus = interval.resources().amount(BuiltInResources.NCPUS);
            require(
                    4,
                    cpus >= (isAlone ? available(interval.key().node(), BuiltInResources.NCPUS) : 1),
                    "it pays for less than it keeps from others",
                    job.runId());
        }
    }

    /** When a job starts to wait, accounting must start to count the memory that it keeps. */
    private static void checkWait(ChangeEntry entry, Job job, Job before) {
        if (job.waitPhase() == Run.WaitPhase.WAITING
                && before.waitPhase() != Run.WaitPhase.WAITING
                && !job.activeRun().orElseThrow().isPinned()) {
            long kept = Placement.takenBy(
                            job.activeRun().orElseThrow().placement().parts())
                    .amount(BuiltInResources.MEM);
            long counted = entry.records(UsageInterval.class).stream()
                    .filter(interval -> interval.to() == null)
                    .mapToLong(interval -> interval.resources().amount(BuiltInResources.MEM))
                    .sum();
            require(4, counted == kept, "the memory that it keeps while it waits is not accounted", job.runId());
        }
    }

    private void checkReservation(ChangeEntry entry, Reservation after, Reservation before) {
        ReservationSpec.Origin origin = after.spec().origin();
        require(
                2,
                origin == null || state.job(origin.job()).filter(Job::isArray).isEmpty(),
                "one run's time is reserved for an array",
                after.queue());
        if (before == null) {
            return;
        }
        Occurrence had = before.timetable().first();
        if (entry.action() == ChangeAction.ENDED && before.isRunning() && entry.at() < had.end()) {
            require(
                    2,
                    state.activeJobs().stream()
                            .noneMatch(job -> job.queue().equals(after.queue()) && job.isSuspended()),
                    "it is idle with a suspended job in it",
                    after.queue());
        }
        boolean gains = entry.action() == ChangeAction.CONFIRMED
                || (entry.action() == ChangeAction.CHANGED
                        && after.hasReservedNodes()
                        && after.timetable().first().seconds() > had.seconds());
        if (gains && origin == null && !after.spec().owner().user().equals("root")) {
            require(
                    3,
                    admits(
                            after.partition(),
                            after.spec().owner(),
                            after.timetable().first().seconds()),
                    "no queue would admit it",
                    after.queue());
        }
        if (before.hasReservedNodes()
                && after.hasReservedNodes()
                && after.timetable().occurrences().size() > 1) {
            require(
                    6,
                    chunksOfLast(after) == chunksOfLast(before)
                            && after.spec().request().equals(before.spec().request()),
                    "a later occurrence has lost chunks",
                    after.queue());
        }
    }

    /** Checks that memory is not oversubscribed. Jobs keep their memory while they are suspended or waiting. */
    private void checkMemory(String node) {
        long used = state.jobsOn(node).stream()
                .flatMap(job -> job.activeRun().orElseThrow().placement().parts().stream())
                .filter(part -> part.node().equals(node))
                .mapToLong(part -> part.taken().amount(BuiltInResources.MEM))
                .sum();
        require(4, used <= available(node, BuiltInResources.MEM), "memory that is in use is given out again", node);
    }

    private boolean admits(String partition, Owner owner, long seconds) {
        List<Queue> queues = state.queues()
                .filter(queue ->
                        queue.is(Queue.Type.EXECUTION) && queue.partition().equals(partition))
                .filter(queue -> state.reservations().ofQueue(queue.name()).isEmpty())
                .toList();
        return queues.isEmpty()
                || queues.stream()
                        .anyMatch(queue -> !queue.name().equals("qp")
                                || (!owner.user().equals(AdminWorkload.CAROL.user())
                                        && seconds <= AdminWorkload.MAX_WALLTIME_IN_QP));
    }

    /**
     * Returns whether nothing justifies keeping the job suspended. Only a running job, or a reservation with queued
     * jobs, does.
     */
    private boolean couldResume(Job job) {
        return job.needsScheduling()
                && state.activeJobs().stream()
                        .noneMatch(
                                other -> !other.isSuspended() && other.queue().equals(job.queue()))
                && job.activeRun()
                        .orElseThrow()
                        .placement()
                        .nodes()
                        .map(name -> state.node(name).orElseThrow())
                        .allMatch(node -> node.up()
                                && state.jobsOn(node.name()).stream().allMatch(Job::isSuspended)
                                && state.reservations()
                                        .runningOn(node)
                                        .allMatch(reservation -> reservation.isMaintenance()
                                                || state.queueTotals(reservation.queue())
                                                                .queued()
                                                        == 0));
    }

    private boolean isClockStoppedForHeldChildren(Job job) {
        Set<Long> children = state.childIndex().childrenOf(job.id());
        return job.waitPhase() == Run.WaitPhase.WAITING
                && RunMode.of(job.activeRun().orElseThrow()) == RunMode.RESTING
                && !children.isEmpty()
                && children.stream()
                        .map(id -> state.job(id).orElseThrow())
                        .allMatch(child -> child.isPending()
                                && !child.holds().isEmpty()
                                && state.childIndex().childrenOf(child.id()).isEmpty());
    }

    /** Returns for how many consecutive seconds each run has matched the predicate. */
    private Map<RunId, Integer> countConsecutiveSeconds(Map<RunId, Integer> before, Predicate<Job> test) {
        return state.activeJobs().stream()
                .filter(test)
                .collect(Collectors.toMap(Job::runId, job -> before.getOrDefault(job.runId(), 0) + 1));
    }

    private long available(String node, String resource) {
        return state.node(node).orElseThrow().available().amount(resource);
    }

    private static boolean isHeldBySystem(Job job) {
        return job.holds().plus(Holds.SYSTEM).equals(job.holds());
    }

    private static int chunksOfLast(Reservation reservation) {
        List<Occurrence> all = reservation.timetable().occurrences();
        return reservation
                .timetable()
                .placementOf(all.get(all.size() - 1))
                .parts()
                .size();
    }

    private static void require(int rule, boolean condition, String message, Object about) {
        if (!condition) {
            throw new AssertionError("rule " + rule + ": " + message + ": " + about);
        }
    }
}
