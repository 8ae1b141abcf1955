package org.partita.server.machine.reservation;

import java.util.Optional;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.job.Job;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Commits a scheduler's offer for a new or a degraded reservation if it passes the server's checks, else replies why not. */
public record TakeOffer(Reservation asked, String sched, String partition, Timetable offer)
        implements Command<Optional<Reason>> {
    private static final Reason OUTDATED = new Reason.Unwilling("its offer was out of date");

    @Override
    public Optional<Reason> decide(Step step) {
        ClusterState state = step.state();
        Reservation stored = state.reservations()
                .find(asked.number())
                .filter(this::isAsAsked)
                .orElse(null);
        Sched offering = state.schedOf(partition)
                .filter(serving -> serving.name().equals(sched))
                .orElse(null);
        if (stored == null || offering == null || !hasTheTimesAsked()) {
            return Optional.of(OUTDATED);
        }
        boolean isNew = !stored.holdsNodes();
        Optional<Job> job = isNew ? waitingJobOf(state, stored) : Optional.empty();
        if (isNew
                && stored.spec().origin() != null
                && job.filter(waiting -> state.queueOf(waiting).partition().equals(partition))
                        .isEmpty()) {
            return Optional.of(OUTDATED);
        }
        ReservationAdmission.Result admission = isNew
                ? new ReservationAdmission(state, partition, step.now())
                        .judge(
                                stored.with(stored.spec(), offer, step.now()),
                                stored.spec().byOperator())
                : new ReservationAdmission.Admitted(stored);
        if (admission instanceof ReservationAdmission.Refused refused) {
            return Optional.of(refused.reason());
        }
        Reservation wanted =
                ((ReservationAdmission.Admitted) admission).reservation().confirmed(partition, offer, step.now());
        Optional<Reason> refusal = (isNew
                        ? ReservationCheck.unwilling(state, offering, wanted)
                        : Optional.<Reason>empty())
                .or(() -> ReservationCheck.check(state, wanted, step.now()))
                .or(() -> isNew ? ReservationCharges.check(step, wanted) : Optional.empty());
        if (refusal.isEmpty()) {
            ReservationQueue.put(step, wanted, isNew ? Action.CONFIRMED : Action.REPAIRED, "sched " + sched);
            job.ifPresent(
                    waiting -> step.put(waiting.withQueue(wanted.queue(), step.now()), Action.MOVED, "sched " + sched));
            Lifecycle.advance(step, wanted);
        }
        return refusal;
    }

    /** The job that an unconfirmed reservation is for, while that waits where it did. */
    public static Optional<Job> waitingJobOf(ClusterState state, Reservation reservation) {
        return Optional.ofNullable(reservation.spec().origin())
                .flatMap(origin -> state.job(origin.job())
                        .filter(job -> job.isPending() && job.queue().equals(origin.queue())));
    }

    private boolean isAsAsked(Reservation stored) {
        return stored.phase() != Reservation.Phase.ENDING
                && stored.request().equals(asked.request())
                && stored.timetable().equals(asked.timetable());
    }

    private boolean hasTheTimesAsked() {
        Occurrence first = asked.timetable().first();
        return (asked.spec().earliest() && !asked.holdsNodes())
                ? offer.occurrences().size() == 1
                        && offer.first().seconds() == first.seconds()
                        && offer.first().start() >= first.start()
                : offer.hasTimesOf(asked.timetable());
    }
}
