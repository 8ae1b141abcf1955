package org.partita.core.fit;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.Family;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * A job that has started keeps a claim on the rest of its run, also while it is suspended or waits for others.
 *
 * <p>Other jobs may use its room meanwhile, and are suspended in their turn if they keep it from going on.
 *
 * <p>No reservation is confirmed over that claim. A suspension can still push the run into one that was booked for
 * after its end. The job then resumes all the same, and steps aside only while that reservation runs and has jobs
 * waiting. It does not step aside for maintenance, during which running jobs go on, nor where reservations have its
 * nodes for more than a day of the next two.
 */
public final class RunClaim {
    private static final long MOST_SECONDS_ASIDE = Duration.ofDays(1).toSeconds();

    /** Many jobs are over sooner than this, and are spared a suspension. */
    private static final long SECONDS_BEFORE_TAKING_BACK = 8;

    private RunClaim() {}

    /** From when a suspended job that is free to go on takes its room back. */
    public static long takesRoomBackAt(Job job) {
        return job.modifiedAt() + SECONDS_BEFORE_TAKING_BACK;
    }

    /** Whether a suspended job's claim is older than a running one's. Its own tree, and a job that preempted it, are spared. */
    public static boolean mayTakeRoomBack(ClusterState state, Job suspended, Job running) {
        return suspended.isSuspended()
                && running.state().letter() == 'R'
                && running.activeRun().orElseThrow().startedAt()
                        >= suspended.activeRun().orElseThrow().startedAt()
                && !suspended.activeRun().orElseThrow().wasSuspendedFor(running)
                && running.root() != suspended.root()
                && state.reservations()
                        .ofQueue(running.queue())
                        .equals(state.reservations().ofQueue(suspended.queue()));
    }

    /** When its walltime ends a job that is on nodes, if it runs from now on. */
    public static long end(Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        return (run.isSuspended() ? run.resumed(now) : run)
                .endAfter(job.request().longestSeconds());
    }

    /** Whether a job that is on nodes is suspended, or has been. */
    public static boolean wasDelayed(Job job) {
        Run run = job.activeRun().orElseThrow();
        return run.isSuspended() || run.pausedSeconds() > 0;
    }

    /** Whether any reservation is owed its room by the jobs that have run into it. */
    public static boolean anyIsOwedRoom(ClusterState state) {
        return state.reservations().running().stream().anyMatch(reservation -> isOwedRoom(state, reservation));
    }

    /** Whether a job has to be suspended for the moment, since that gives a reservation all of its room. */
    public static boolean stepsAside(ClusterState state, Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        if (!wasDelayed(job)
                || !anyIsOwedRoom(state)
                || state.reservations().ofQueue(job.queue()).isPresent()) {
            return false;
        }
        Run suspended =
                run.isSuspended() ? run : run.suspended(now, state.server().keptOnSuspend(run));
        Commitments owed = new Commitments(
                state,
                now,
                now + 1,
                number -> number == job.id()
                        || state.reservations()
                                .find(number)
                                .filter(other -> !isOwedRoom(state, other))
                                .isPresent());
        return !fits(state, owed, run.placement().parts(), run.pooled(), true)
                && fits(state, owed, suspended.heldParts(), suspended.held(run.pooled()), false)
                && !isReservedForLong(state, run, now);
    }

    /** Whether a suspended job goes before the jobs of a reservation that has begun on its nodes. */
    public static boolean goesBeforeReservation(ClusterState state, Job job, long now) {
        Run run = job.activeRun().orElse(null);
        if (run == null || !run.isSuspended()) {
            return false;
        }
        List<Reservation> begun = run.placement()
                .nodes()
                .flatMap(node -> state.node(node).stream())
                .flatMap(state.reservations()::runningOn)
                .toList();
        return !begun.isEmpty()
                && (begun.stream().anyMatch(Reservation::isMaintenance) || isReservedForLong(state, run, now));
    }

    /** Whether its queue's scheduler cannot place a suspended job, since the configuration has changed under it. */
    public static boolean isBeyondItsScheduler(ClusterState state, Job job) {
        Run run = job.activeRun().orElseThrow();
        Queue queue = state.queueOf(job);
        boolean inMaintenance = state.reservations()
                .ofQueue(job.queue())
                .filter(Reservation::isMaintenance)
                .isPresent();
        return Placement.byNode(run.placement().parts()).stream()
                        .anyMatch(parts -> state.node(parts.get(0).node())
                                .filter(node ->
                                        inMaintenance || node.partition().equals(queue.partition()))
                                .filter(node -> NodeFit.shortfall(
                                                node.available(),
                                                Resources.NONE,
                                                run.released(Placement.takenBy(parts)))
                                        .isEmpty())
                                .isEmpty())
                || Stream.of(
                                queue.settings().resources(Queue.RESOURCES_AVAILABLE),
                                state.server().settings().resources(Server.RESOURCES_AVAILABLE))
                        .anyMatch(pool -> NodeFit.shortfall(
                                        pool,
                                        Resources.NONE,
                                        run.released(run.pooled()).only(pool::has))
                                .isPresent())
                || state.quotas().of(Family.RUN, job).stream()
                        .anyMatch(quota -> quota.takenBy(job) > quota.mostAmount());
    }

    private static boolean isOwedRoom(ClusterState state, Reservation reservation) {
        return reservation.isRunning()
                && !reservation.isMaintenance()
                && state.queueTally(reservation.queue()).queued() > 0;
    }

    /** Occurrences and reservations that follow each other count together. */
    private static boolean isReservedForLong(ClusterState state, Run run, long now) {
        long until = now + 2 * MOST_SECONDS_ASIDE;
        return run.placement().parts().stream()
                .map(Placement.Part::host)
                .distinct()
                .anyMatch(host -> state.reservations().on(host).stream()
                                .filter(held -> !held.reservation().isMaintenance())
                                .flatMap(held -> held.reservation().timetable().between(now, until).stream()
                                        .filter(each -> !held.partsOf(each).isEmpty()))
                                .mapToLong(each -> Math.min(until, each.end()) - Math.max(now, each.start()))
                                .sum()
                        > MOST_SECONDS_ASIDE);
    }

    private static boolean fits(
            ClusterState state, Commitments owed, List<Placement.Part> parts, Resources pooled, boolean seated) {
        List<Reservation> waiting = state.reservations().running().stream()
                .filter(reservation -> isOwedRoom(state, reservation))
                .toList();
        Resources contested = pooled.only(name -> waiting.stream()
                .anyMatch(reservation ->
                        PoolFit.pooled(state.catalog(), reservation).has(name)));
        return owed.leaveOnServer(contested)
                && Placement.byNode(parts).stream()
                        .allMatch(onNode -> state.node(onNode.get(0).node())
                                .filter(node -> state.reservations().on(node.host()).stream()
                                        .anyMatch(held -> isOwedRoom(state, held.reservation())
                                                && !held.partsOf(held.reservation()
                                                                .timetable()
                                                                .first())
                                                        .isEmpty()))
                                .filter(node -> !owed.leaveRoom(node, onNode, seated))
                                .isEmpty());
    }
}
