package org.partita.server.reservation.command;

import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Reservation.Phase;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.core.state.JobTotals;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/** Starts and ends a reservation's occurrences, and ends the jobs in them. */
final class ReservationLifecycle {
    private ReservationLifecycle() {}

    /** Brings a reservation up to date. Returns whether it has jobs left to delete. */
    static boolean advance(Transaction transaction, Reservation before) {
        long now = transaction.now();
        if (before.phase() == Phase.ENDING) {
            return deleteJobsAndRemove(transaction, before);
        }
        Reservation reservation = updateIdleSince(transaction, before);
        if (isOver(reservation, now)) {
            Optional<ReservationTimetable> rest = reservation
                    .timetable()
                    .remainingAt(Math.max(now, reservation.timetable().first().end()));
            if (rest.isEmpty()) {
                returnJobToOriginalQueue(transaction, reservation);
                return end(transaction, reservation, ChangeAction.ENDED, Actor.SERVER);
            }
            stopRunningJobs(transaction, reservation);
            reservation = reservation
                    .with(reservation.spec(), rest.get(), now)
                    .withPhase(reservation.hasReservedNodes() ? Phase.CONFIRMED : reservation.phase(), now);
            ReservationQueues.putWithQueue(transaction, reservation, ChangeAction.ENDED, Actor.SERVER);
        }
        if (reservation.phase() == Phase.CONFIRMED
                && reservation.timetable().first().start() <= now) {
            ReservationQueues.putWithQueue(
                    transaction, reservation.withPhase(Phase.RUNNING, now), ChangeAction.STARTED, Actor.SERVER);
        }
        return false;
    }

    /** Ends a reservation with all its occurrences. Returns whether it has jobs left to delete. */
    static boolean end(Transaction transaction, Reservation reservation, ChangeAction action, Actor actor) {
        Reservation ending = reservation.withPhase(Phase.ENDING, transaction.now());
        ReservationQueues.putWithQueue(transaction, ending, action, actor);
        stopRunningJobs(transaction, ending);
        return deleteJobsAndRemove(transaction, ending);
    }

    private static boolean isOver(Reservation reservation, long now) {
        Long idleSince = reservation.idleSince();
        Optional<Long> timeout = reservation.spec().settings().find(ReservationAttributes.IDLE_TIME);
        boolean hasTimedOut = idleSince != null && timeout.isPresent() && now - idleSince >= timeout.get();
        boolean awaitsSlot = reservation.spec().earliest() && !reservation.hasReservedNodes();
        return hasTimedOut || (reservation.timetable().first().end() <= now && !awaitsSlot);
    }

    private static Reservation updateIdleSince(Transaction transaction, Reservation reservation) {
        JobTotals totals = transaction.state().queueTotals(reservation.queue());
        boolean idle = reservation.isRunning()
                && reservation.spec().settings().has(ReservationAttributes.IDLE_TIME)
                && totals.inState('R') + totals.inState('S') == 0;
        if (idle == (reservation.idleSince() != null)) {
            return reservation;
        }
        Reservation updated = reservation.withIdleSince(idle ? transaction.now() : null);
        ReservationQueues.putWithQueue(transaction, updated, ChangeAction.CHANGED, Actor.SERVER);
        return updated;
    }

    /**
     * The job that a reservation was made for may have missed it because of a hold, an outage or a suspension. It then
     * returns to its original queue and is not deleted.
     */
    private static void returnJobToOriginalQueue(Transaction transaction, Reservation reservation) {
        ClusterState state = transaction.state();
        ReservationSpec.Origin origin = reservation.spec().origin();
        if (origin != null
                && state.queue(origin.queue())
                        .filter(queue -> queue.is(Queue.Type.EXECUTION))
                        .isPresent()) {
            state.job(origin.job())
                    .filter(job -> (job.isPending() || wasDelayed(job, reservation))
                            && job.queue().equals(reservation.queue()))
                    .ifPresent(job -> transaction.put(
                            job.withQueue(origin.queue(), transaction.now())
                                    .withComment(
                                            "moved back from reservation " + reservation.queue() + ", which has ended"),
                            ChangeAction.MOVED,
                            Actor.SERVER));
        }
    }

    /** Whether a started job would have ended within the reservation if it had not been suspended. */
    private static boolean wasDelayed(Job job, Reservation reservation) {
        return job.state() instanceof JobState.Running running
                && (job.isSuspended() || running.run().pausedSeconds() > 0)
                && running.run().startedAt() + job.request().walltimeOrDefault()
                        <= reservation.timetable().first().end() + ReservationRequestParser.START_GRACE_SECONDS;
    }

    private static void stopRunningJobs(Transaction transaction, Reservation reservation) {
        ReservationQueues.activeJobs(transaction.state(), reservation).stream()
                .filter(job -> job.state() instanceof JobState.Running)
                .forEach(job -> RunCompletion.terminate(transaction, job, endedComment(reservation)));
    }

    /** Deletes a batch of the reservation's pending jobs, and the reservation itself once its last job has gone. */
    private static boolean deleteJobsAndRemove(Transaction transaction, Reservation reservation) {
        ReservationQueues.pendingJobs(transaction.state(), reservation, JobControl.MAX_BATCH_JOBS)
                .forEach(job -> RunCompletion.terminate(transaction, job, endedComment(reservation)));
        JobTotals totals = transaction.state().queueTotals(reservation.queue());
        if (totals.total() == 0) {
            ReservationQueues.removeWithQueue(transaction, reservation);
        }
        return totals.pending() > 0;
    }

    private static String endedComment(Reservation reservation) {
        return "in reservation " + reservation.queue() + ", which has ended";
    }
}
