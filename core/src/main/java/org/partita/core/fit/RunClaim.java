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
 * <p>No reservation is confirmed over that claim. A suspension can still push the run into one that was booked for
 * after its end. The job then resumes all the same, and steps aside only while that reservation runs and has jobs
 * waiting. It does not step aside for maintenance, during which running jobs go on, nor for more than a day.
 */
public final class RunClaim {
    private static final long MOST_SECONDS_ASIDE = Duration.ofDays(1).toSeconds();

    private RunClaim() {}

    /** When its walltime ends a job that is on nodes, if it runs from now on. */
    public static long end(Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        return (run.isSuspended() ? run.resumed(now) : run)
                .endAfter(job.request().longestSeconds());
    }

    /** Whether any reservation is owed its room by the jobs that have run into it. */
    public static boolean anyIsOwedRoom(ClusterState state) {
        return state.reservations().running().stream().anyMatch(reservation -> isOwedRoom(state, reservation));
    }

    /** Whether a job has to be suspended for the moment, since that gives a reservation all of its room. */
    public static boolean stepsAside(ClusterState state, Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        if ((!run.isSuspended() && run.pausedSeconds() == 0)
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
                && fits(state, owed, suspended.heldParts(), suspended.held(run.pooled()), false);
    }

    /** Whether a suspended job goes before the jobs of a reservation that has begun on its nodes. */
    public static boolean goesBeforeReservation(ClusterState state, Job job) {
        return job.isSuspended()
                && job.activeRun()
                        .orElseThrow()
                        .placement()
                        .nodes()
                        .flatMap(node -> state.node(node).stream())
                        .flatMap(state.reservations()::runningOn)
                        .anyMatch(reservation -> !isBrief(reservation));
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
                && isBrief(reservation)
                && state.queueTally(reservation.queue()).queued() > 0;
    }

    private static boolean isBrief(Reservation reservation) {
        return !reservation.isMaintenance() && reservation.timetable().first().seconds() <= MOST_SECONDS_ASIDE;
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
