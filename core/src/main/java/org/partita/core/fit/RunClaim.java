package org.partita.core.fit;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitKind;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * A job that has started keeps a claim on the resources for the rest of its run, even while it is suspended or waits
 * for other jobs.
 *
 * <p>Other jobs may use those resources meanwhile, and are suspended in turn if they keep it from resuming.
 *
 * <p>No reservation is confirmed over the claim. A suspension can still push the run into a reservation that was booked
 * for after its expected end. The job then resumes anyway, and yields only while that reservation is running and has
 * queued jobs. It does not yield to maintenance, during which running jobs continue, nor where reservations have its
 * nodes for more than one of the next two days.
 */
public final class RunClaim {
    private static final long MAX_YIELD_SECONDS = Duration.ofDays(1).toSeconds();

    /** Many jobs finish within this delay, and so need not be suspended. */
    private static final long RECLAIM_DELAY_SECONDS = 8;

    private RunClaim() {}

    /** The time from which a suspended job that is free to resume reclaims its resources from other jobs. */
    public static long reclaimTime(Job job) {
        return job.modifiedAt() + RECLAIM_DELAY_SECONDS;
    }

    /**
     * Whether a suspended job may have a running job suspended, because its own claim is older. Jobs of its own tree,
     * and a job that preempted it, are exempt.
     */
    public static boolean canReclaimFrom(ClusterState state, Job suspended, Job running) {
        return suspended.isSuspended()
                && running.state().letter() == 'R'
                && running.activeRun().orElseThrow().startedAt()
                        >= suspended.activeRun().orElseThrow().startedAt()
                && !suspended.activeRun().orElseThrow().wasSuspendedFor(running)
                && running.rootId() != suspended.rootId()
                && state.reservations()
                        .ofQueue(running.queue())
                        .equals(state.reservations().ofQueue(suspended.queue()));
    }

    /** When a started job's walltime ends, if it runs from now on. */
    public static long endTime(Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        return (run.isSuspended() ? run.resumed(now) : run)
                .endAfter(job.request().walltimeOrDefault());
    }

    /** Whether a started job is suspended now or has been before. */
    public static boolean wasEverSuspended(Job job) {
        Run run = job.activeRun().orElseThrow();
        return run.isSuspended() || run.pausedSeconds() > 0;
    }

    /** Whether any running reservation has queued jobs, so that the jobs that have overrun into it must yield. */
    public static boolean isAnyReservationOwedRoom(ClusterState state) {
        return state.reservations().running().stream().anyMatch(reservation -> isOwedRoom(state, reservation));
    }

    /** Whether a job has to be suspended for now, because that gives a reservation all of its resources. */
    public static boolean mustYieldToReservation(ClusterState state, Job job, long now) {
        Run run = job.activeRun().orElseThrow();
        if (!wasEverSuspended(job)
                || !isAnyReservationOwedRoom(state)
                || state.reservations().ofQueue(job.queue()).isPresent()) {
            return false;
        }
        Run suspended =
                run.isSuspended() ? run : run.suspended(now, state.server().keptOnSuspend(run));
        CommittedResources owed = new CommittedResources(
                state,
                now,
                now + 1,
                number -> number == job.id()
                        || state.reservations()
                                .find(number)
                                .filter(other -> !isOwedRoom(state, other))
                                .isPresent());
        return !fits(state, owed, run.placement().parts(), run.pooled(), true)
                && fits(state, owed, suspended.retainedParts(), suspended.retained(run.pooled()), false)
                && !isReservedForLong(state, run, now);
    }

    /** Whether a suspended job resumes ahead of the jobs of a reservation that has begun on its nodes. */
    public static boolean hasPriorityOverReservation(ClusterState state, Job job, long now) {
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

    /**
     * Whether the scheduler of a suspended job's queue cannot place it, because the configuration has changed since it
     * started.
     */
    public static boolean isUnschedulable(ClusterState state, Job job) {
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
                                        run.released(run.pooled()).filter(pool::has))
                                .isPresent())
                || state.quotas().applyingTo(LimitKind.RUN, job).stream()
                        .anyMatch(quota -> quota.takenBy(job) > quota.maxAmount());
    }

    private static boolean isOwedRoom(ClusterState state, Reservation reservation) {
        return reservation.isRunning()
                && !reservation.isMaintenance()
                && state.queueTotals(reservation.queue()).queued() > 0;
    }

    /** Consecutive occurrences and reservations are added together. */
    private static boolean isReservedForLong(ClusterState state, Run run, long now) {
        long until = now + 2 * MAX_YIELD_SECONDS;
        return run.placement().parts().stream()
                .map(Placement.Part::host)
                .distinct()
                .anyMatch(host -> state.reservations().onHost(host).stream()
                                .filter(held -> !held.reservation().isMaintenance())
                                .flatMap(held -> held.reservation().timetable().between(now, until).stream()
                                        .filter(each -> !held.partsOf(each).isEmpty()))
                                .mapToLong(each -> Math.min(until, each.end()) - Math.max(now, each.start()))
                                .sum()
                        > MAX_YIELD_SECONDS);
    }

    private static boolean fits(
            ClusterState state,
            CommittedResources owed,
            List<Placement.Part> parts,
            Resources pooled,
            boolean checkExclusivity) {
        List<Reservation> waiting = state.reservations().running().stream()
                .filter(reservation -> isOwedRoom(state, reservation))
                .toList();
        Resources contested = pooled.filter(name -> waiting.stream()
                .anyMatch(reservation ->
                        PoolFit.pooled(state.catalog(), reservation).has(name)));
        return owed.hasRoomOnServer(contested)
                && Placement.byNode(parts).stream()
                        .allMatch(onNode -> state.node(onNode.get(0).node())
                                .filter(node -> state.reservations().onHost(node.host()).stream()
                                        .anyMatch(held -> isOwedRoom(state, held.reservation())
                                                && !held.partsOf(held.reservation()
                                                                .timetable()
                                                                .first())
                                                        .isEmpty()))
                                .filter(node -> !owed.hasRoomOnNode(node, onNode, checkExclusivity))
                                .isEmpty());
    }
}
