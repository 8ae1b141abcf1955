package org.partita.server.machine.reservation;

import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.Tally;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.job.JobControl;

/** Starts and ends a reservation's occurrences, and the jobs with them. */
final class Lifecycle {
    private Lifecycle() {}

    /** Brings a reservation up to date. Returns whether it has jobs left to delete. */
    static boolean advance(Step step, Reservation before) {
        long now = step.now();
        if (before.phase() == Reservation.Phase.ENDING) {
            return clear(step, before);
        }
        Reservation reservation = watchedForIdling(step, before);
        if (isOver(reservation, now)) {
            Optional<Timetable> rest = reservation
                    .timetable()
                    .from(Math.max(now, reservation.timetable().first().end()));
            if (rest.isEmpty()) {
                sendBackItsJob(step, reservation);
                return end(step, reservation, Action.ENDED, Entry.SERVER);
            }
            stopRunningJobs(step, reservation);
            reservation = reservation
                    .with(reservation.spec(), rest.get(), now)
                    .in(reservation.holdsNodes() ? Reservation.Phase.CONFIRMED : reservation.phase(), now);
            ReservationQueue.put(step, reservation, Action.ENDED, Entry.SERVER);
        }
        if (reservation.phase() == Reservation.Phase.CONFIRMED
                && reservation.timetable().first().start() <= now) {
            ReservationQueue.put(step, reservation.in(Reservation.Phase.RUNNING, now), Action.STARTED, Entry.SERVER);
        }
        return false;
    }

    /** Ends it for good. Returns whether it has jobs left to delete. */
    static boolean end(Step step, Reservation reservation, Action action, String actor) {
        Reservation ending = reservation.in(Reservation.Phase.ENDING, step.now());
        ReservationQueue.put(step, ending, action, actor);
        stopRunningJobs(step, ending);
        return clear(step, ending);
    }

    private static boolean isOver(Reservation reservation, long now) {
        Long idleSince = reservation.idleSince();
        boolean idled = idleSince != null
                && reservation
                        .spec()
                        .settings()
                        .find(ReservationAttributes.IDLE_TIME)
                        .filter(most -> now - idleSince >= most)
                        .isPresent();
        boolean awaitsSlot = reservation.spec().earliest() && !reservation.holdsNodes();
        return idled || (reservation.timetable().first().end() <= now && !awaitsSlot);
    }

    private static Reservation watchedForIdling(Step step, Reservation reservation) {
        boolean idle = reservation.isRunning()
                && reservation.spec().settings().has(ReservationAttributes.IDLE_TIME)
                && Stream.of('R', 'S')
                        .allMatch(letter ->
                                step.state().queueTally(reservation.queue()).inState(letter) == 0);
        if (idle == (reservation.idleSince() != null)) {
            return reservation;
        }
        Reservation watched = reservation.idle(idle ? step.now() : null);
        ReservationQueue.put(step, watched, Action.CHANGED, Entry.SERVER);
        return watched;
    }

    /** The job that it was made for may have missed it through a hold, an outage or a suspension, and is not lost for that. */
    private static void sendBackItsJob(Step step, Reservation reservation) {
        ReservationSpec.Origin origin = reservation.spec().origin();
        if (origin != null
                && step.state()
                        .queue(origin.queue())
                        .filter(queue -> queue.is(Queue.Type.EXECUTION))
                        .isPresent()) {
            step.state()
                    .job(origin.job())
                    .filter(job -> (job.isPending() || wasDelayed(job, reservation))
                            && job.queue().equals(reservation.queue()))
                    .ifPresent(job -> step.put(
                            job.withQueue(origin.queue(), step.now())
                                    .withComment(
                                            "moved back from reservation " + reservation.queue() + ", which has ended"),
                            Action.MOVED,
                            Entry.SERVER));
        }
    }

    /** Whether a job that is on nodes would have ended within the reservation, but for its suspensions. */
    private static boolean wasDelayed(Job job, Reservation reservation) {
        return job.state() instanceof JobState.Running running
                && (job.isSuspended() || running.run().pausedSeconds() > 0)
                && running.run().startedAt() + job.request().longestSeconds()
                        <= reservation.timetable().first().end() + ReservationForm.LATE_SECONDS;
    }

    private static void stopRunningJobs(Step step, Reservation reservation) {
        ReservationQueue.activeJobs(step.state(), reservation).stream()
                .filter(job -> job.state() instanceof JobState.Running)
                .forEach(job -> Endings.cutShort(step, job, why(reservation)));
    }

    /** Deletes a slice of its waiting jobs, and the reservation itself once the last job has gone. */
    private static boolean clear(Step step, Reservation reservation) {
        ReservationQueue.pendingJobs(step.state(), reservation, JobControl.MOST_JOBS)
                .forEach(job -> Endings.cutShort(step, job, why(reservation)));
        Tally tally = step.state().queueTally(reservation.queue());
        if (tally.total() == 0) {
            ReservationQueue.remove(step, reservation);
        }
        return tally.pending() > 0;
    }

    private static String why(Reservation reservation) {
        return "in reservation " + reservation.queue() + ", which has ended";
    }
}
