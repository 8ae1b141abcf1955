package org.partita.server.reservation.command;

import java.util.Optional;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.job.Job;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Commits a scheduler's offer for a new or degraded reservation if it passes the server's checks. Otherwise it replies
 * with the reason.
 */
public record AcceptReservationOffer(Reservation asked, String sched, String partition, ReservationTimetable offer)
        implements StateCommand<Optional<Reason>> {
    private static final Reason OUTDATED = new Reason.SchedulerDeclined("its offer was out of date");

    @Override
    public Optional<Reason> decide(Transaction transaction) {
        ClusterState state = transaction.state();
        Reservation stored = state.reservations()
                .find(asked.number())
                .filter(this::isUnchangedSinceAsked)
                .orElse(null);
        Sched offering = state.schedOf(partition)
                .filter(serving -> serving.name().equals(sched))
                .orElse(null);
        if (stored == null || offering == null || !offerHasRequestedTimes()) {
            return Optional.of(OUTDATED);
        }
        boolean isNew = !stored.hasReservedNodes();
        Optional<Job> job = isNew ? waitingJobOf(state, stored) : Optional.empty();
        if (isNew
                && stored.spec().origin() != null
                && job.filter(waiting -> state.queueOf(waiting).partition().equals(partition))
                        .isEmpty()) {
            return Optional.of(OUTDATED);
        }
        Reservation admitted = stored;
        if (isNew) {
            ReservationAdmission.Result admission = new ReservationAdmission(state, partition, transaction.now())
                    .check(
                            stored.with(stored.spec(), offer, transaction.now()),
                            stored.spec().byOperator());
            if (admission instanceof ReservationAdmission.Refused refused) {
                return Optional.of(refused.reason());
            }
            admitted = ((ReservationAdmission.Admitted) admission).reservation();
        }
        Reservation wanted = admitted.confirmed(partition, offer, transaction.now());
        Optional<Reason> refusal = (isNew
                        ? ReservationCheck.checkSchedulerRules(state, offering, wanted)
                        : Optional.<Reason>empty())
                .or(() -> ReservationCheck.check(state, wanted, transaction.now()))
                .or(() -> isNew ? ReservationCharges.check(transaction, wanted) : Optional.empty());
        if (refusal.isEmpty()) {
            ReservationQueues.putWithQueue(
                    transaction,
                    wanted,
                    isNew ? ChangeAction.CONFIRMED : ChangeAction.REPAIRED,
                    new Actor.BySched(sched));
            job.ifPresent(waiting -> transaction.put(
                    waiting.withQueue(wanted.queue(), transaction.now()),
                    ChangeAction.MOVED,
                    new Actor.BySched(sched)));
            ReservationLifecycle.advance(transaction, wanted);
        }
        return refusal;
    }

    /** Returns the job that an unconfirmed reservation was made for, if that is still pending in its original queue. */
    public static Optional<Job> waitingJobOf(ClusterState state, Reservation reservation) {
        return Optional.ofNullable(reservation.spec().origin())
                .flatMap(origin -> state.job(origin.job())
                        .filter(job -> job.isPending() && job.queue().equals(origin.queue())));
    }

    private boolean isUnchangedSinceAsked(Reservation stored) {
        return stored.phase() != Reservation.Phase.ENDING
                && stored.request().equals(asked.request())
                && stored.timetable().equals(asked.timetable());
    }

    private boolean offerHasRequestedTimes() {
        Occurrence first = asked.timetable().first();
        return (asked.spec().earliest() && !asked.hasReservedNodes())
                ? offer.occurrences().size() == 1
                        && offer.first().seconds() == first.seconds()
                        && offer.first().start() >= first.start()
                : offer.hasTimesOf(asked.timetable());
    }
}
