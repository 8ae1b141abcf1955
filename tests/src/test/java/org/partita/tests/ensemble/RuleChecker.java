package org.partita.tests.ensemble;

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
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Pace;
import org.partita.server.accounting.Stretch;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;

/** An invariant for each of the six rules that hold across all features, worked out without the server's own checks. */
final class RuleChecker {
    /** More than a scheduler's longest rest after refusals. */
    private static final int MOST_SECONDS_STRANDED = 70;

    private static final int MOST_SECONDS_UNTIMED = 3;

    private final ClusterState state = new ClusterState();
    private final Map<Long, Set<String>> triedOn = new HashMap<>();
    private final Map<Long, Integer> firstToWrite = new HashMap<>();
    private Map<RunId, Integer> stranded = Map.of();
    private Map<RunId, Integer> untimed = Map.of();

    /** Takes each committed change, in order. */
    void take(Entry entry) {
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

    void began(Launch launch) {
        int first = firstToWrite.merge(launch.run().job(), launch.run().attempt(), Math::min);
        require(
                6,
                first == launch.run().attempt() || launch.appends(),
                "a rerun replaces the output of job",
                launch.run());
    }

    /** Call it once a second while there are no faults. */
    void checkProgress() {
        stranded = lasting(stranded, this::couldResume);
        stranded.forEach((run, seconds) ->
                require(2, seconds <= MOST_SECONDS_STRANDED, "its nodes are free, and it stays suspended", run));
        untimed = lasting(untimed, this::waitsForHeldJobsOffTheClock);
        untimed.forEach((run, seconds) ->
                require(3, seconds <= MOST_SECONDS_UNTIMED, "its clock stands while all its children are held", run));
    }

    boolean isWatching() {
        return !stranded.isEmpty() || !untimed.isEmpty();
    }

    private void checkJob(Entry entry, Job job, Job before) {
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
            long booked = Placement.takenBy(placement.parts()).amount(BuiltIn.MEM);
            require(
                    3,
                    booked >= job.request().select().totals().amount(BuiltIn.MEM),
                    "it books less than its mem",
                    job.runId());
        }
        if (entry.action() == Action.REQUEUED && isHeldBySystem(job) && !isHeldBySystem(before)) {
            require(
                    5,
                    triedOn.get(JobIds.numberOf(job.id())).size() > 1,
                    "it is held for failing on one node",
                    job.runId());
        }
        for (Stretch stretch : entry.postings().stretches()) {
            if (stretch.isWait()) {
                continue;
            }
            boolean isAlone = stretch.part().exclusion() != Placement.Exclusion.NONE
                    && state.reservations().ofQueue(job.queue()).isEmpty();
            long cpus = stretch.resources().amount(BuiltIn.NCPUS);
            require(
                    4,
                    cpus >= (isAlone ? available(stretch.key().node(), BuiltIn.NCPUS) : 1),
                    "it pays for less than it keeps from others",
                    job.runId());
        }
    }

    /** The accounts must begin to count a job's memory with its wait. */
    private static void checkWait(Entry entry, Job job, Job before) {
        if (job.waitPhase() == Run.Wait.WAITING
                && before.waitPhase() != Run.Wait.WAITING
                && !job.activeRun().orElseThrow().isPinned()) {
            long kept = Placement.takenBy(
                            job.activeRun().orElseThrow().placement().parts())
                    .amount(BuiltIn.MEM);
            long counted = entry.postings().stretches().stream()
                    .filter(stretch -> stretch.to() == null)
                    .mapToLong(stretch -> stretch.resources().amount(BuiltIn.MEM))
                    .sum();
            require(4, counted == kept, "the memory that it keeps while it waits is not accounted", job.runId());
        }
    }

    private void checkReservation(Entry entry, Reservation after, Reservation before) {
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
        if (entry.action() == Action.ENDED && before.isRunning() && entry.at() < had.end()) {
            require(
                    2,
                    state.activeJobs().stream()
                            .noneMatch(job -> job.queue().equals(after.queue()) && job.isSuspended()),
                    "it is idle with a suspended job in it",
                    after.queue());
        }
        boolean gains = entry.action() == Action.CONFIRMED
                || (entry.action() == Action.CHANGED
                        && after.holdsNodes()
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
        if (before.holdsNodes()
                && after.holdsNodes()
                && after.timetable().occurrences().size() > 1) {
            require(
                    6,
                    chunksOfLast(after) == chunksOfLast(before)
                            && after.spec().request().equals(before.spec().request()),
                    "a later occurrence has lost chunks",
                    after.queue());
        }
    }

    /** Processes keep their memory while they are suspended, and while they wait. */
    private void checkMemory(String node) {
        long used = state.jobsOn(node).stream()
                .flatMap(job -> job.activeRun().orElseThrow().placement().parts().stream())
                .filter(part -> part.node().equals(node))
                .mapToLong(part -> part.taken().amount(BuiltIn.MEM))
                .sum();
        require(4, used <= available(node, BuiltIn.MEM), "memory that is in use is given out again", node);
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
                                || (!owner.user().equals(SiteWorkload.CAROL.user())
                                        && seconds <= SiteWorkload.MOST_SECONDS_IN_QP));
    }

    /** Only a running job, or a reservation that has jobs waiting, may keep a suspended job waiting. */
    private boolean couldResume(Job job) {
        return job.awaitsRoom()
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
                                                || state.queueTally(reservation.queue())
                                                                .queued()
                                                        == 0));
    }

    private boolean waitsForHeldJobsOffTheClock(Job job) {
        Set<Long> children = state.kin().membersOf(job.id());
        return job.waitPhase() == Run.Wait.WAITING
                && Pace.of(job.activeRun().orElseThrow()) == Pace.RESTING
                && !children.isEmpty()
                && children.stream()
                        .map(id -> state.job(id).orElseThrow())
                        .allMatch(child -> child.isPending()
                                && !child.holds().isEmpty()
                                && state.kin().membersOf(child.id()).isEmpty());
    }

    /** For how many seconds in a row each run has passed a test. */
    private Map<RunId, Integer> lasting(Map<RunId, Integer> before, Predicate<Job> test) {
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

    private static void require(int rule, boolean holds, String otherwise, Object about) {
        if (!holds) {
            throw new AssertionError("rule " + rule + ": " + otherwise + ": " + about);
        }
    }
}
