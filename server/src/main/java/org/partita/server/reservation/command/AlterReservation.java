package org.partita.server.reservation.command;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ReservationRequest;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Changes a reservation atomically. New times apply to its next occurrence.
 *
 * @param offer its scheduler's answer to an earlier {@link NeedsRoom}
 */
public record AlterReservation(
        AuthenticatedCaller caller,
        String id,
        ReservationRequest request,
        @Nullable ReservationTimetable offer) implements StateCommand<AlterReservation.Result> {
    /** The outcome of the alteration. */
    public sealed interface Result {}

    /** The reservation was changed. */
    public record Altered(Reservation reservation) implements Result {}

    /**
     * The change needs time that the reservation does not have yet, so its scheduler must make an offer.
     *
     * @param refusal why the given offer, if there was one, cannot be used
     */
    public record NeedsRoom(Reservation wanted, Optional<Reason> refusal) implements Result {}

    /** The reservation may not have the extra time, however much room there is. */
    public record Denied(Reservation reservation, Reason reason) implements Result {}

    @Override
    public Result decide(Transaction transaction) {
        Reservation before = ReservationLookup.requireModifiable(transaction, caller, id);
        Reservation wanted = withRequestedChanges(transaction, before);
        transaction.heapQuota().requireRoom(before, wanted);
        Occurrence had = before.timetable().first();
        Occurrence wants = wanted.timetable().first();
        if (before.hasReservedNodes()
                && !before.isMaintenance()
                && (wants.start() < had.start() || wants.end() > had.end())) {
            ReservationAdmission.Result admission = new ReservationAdmission(
                            transaction.state(), before.partition(), transaction.now())
                    .check(wanted, transaction.roleOf(caller).isAtLeast(Role.OPERATOR));
            if (admission instanceof ReservationAdmission.Refused refused) {
                return new Denied(before, refused.reason());
            }
            wanted = ((ReservationAdmission.Admitted) admission).reservation();
            if (offer == null || !offer.hasTimesOf(wanted.timetable())) {
                return new NeedsRoom(wanted, Optional.empty());
            }
            Reservation placed =
                    wanted.with(wanted.spec(), wanted.isRunning() ? wanted.timetable() : offer, transaction.now());
            Optional<Reason> refusal = ReservationCheck.check(transaction.state(), placed, transaction.now())
                    .or(() -> ReservationCharges.check(transaction, placed));
            return refusal.isPresent() ? new NeedsRoom(wanted, refusal) : store(transaction, placed);
        }
        return store(transaction, wanted);
    }

    private Result store(Transaction transaction, Reservation reservation) {
        ReservationQueues.putWithQueue(transaction, reservation, ChangeAction.CHANGED, caller.actor());
        ReservationLifecycle.advance(transaction, reservation);
        return new Altered(reservation);
    }

    private Reservation withRequestedChanges(Transaction transaction, Reservation before) {
        if (before.phase() == Reservation.Phase.ENDING) {
            throw ErrorCode.UNKNOWN_RESERVATION.because("it has ended");
        }
        ReservationRequestParser parser = new ReservationRequestParser(
                request, transaction.state(), transaction.roleOf(caller), transaction.now());
        Settings settings = parser.settings(before.spec().settings());
        Resources resources = parser.resources();
        Optional<String> sched = settings.find(ReservationAttributes.SCHED);
        parser.refuseFields(
                "an alteration",
                Map.ofEntries(
                        entry("rule", request.rrule() != null || request.timezone() != null),
                        entry("earliest slot", request.earliest()),
                        entry("hosts", request.hosts() != null),
                        entry("job", request.job() != null || request.qmove() != null),
                        entry(
                                "resource but select",
                                !resources.without(BuiltInResources.SELECT).isEmpty()),
                        entry("sched", !sched.equals(before.spec().settings().find(ReservationAttributes.SCHED)))));
        Reservation wanted = before.with(
                before.spec().with(before.spec().request(), settings), before.timetable(), transaction.now());
        if (!before.hasReservedNodes()
                && before.spec().byOperator()
                && !transaction.roleOf(caller).isAtLeast(Role.OPERATOR)
                && parser.hasTimes()) {
            throw ErrorCode.UNAUTHORIZED.because("an operator asked for it, and it has yet to be confirmed");
        }
        if (!resources.isEmpty()) {
            wanted = ReservationShrinker.shrink(transaction.state(), wanted, resources);
        }
        return parser.hasTimes()
                ? withNewTimes(
                        transaction, wanted, parser.times(before.timetable().first()))
                : wanted;
    }

    private static Reservation withNewTimes(Transaction transaction, Reservation reservation, Occurrence times) {
        List<Occurrence> occurrences = reservation.timetable().occurrences();
        if (occurrences.size() > 1 && times.end() > occurrences.get(1).start()) {
            throw ErrorCode.BAD_TIME.because("it would run into its next occurrence");
        }
        if (reservation.isRunning()
                && times.start() != occurrences.get(0).start()
                && !ReservationQueues.activeJobs(transaction.state(), reservation)
                        .isEmpty()) {
            throw ErrorCode.BAD_TIME.because("the start cannot move while it has running jobs");
        }
        Reservation retimed = reservation.with(
                reservation.spec(),
                reservation.timetable().withFirstTimes(times.start(), times.end()),
                transaction.now());
        return retimed.isRunning() && times.start() > transaction.now()
                ? retimed.withPhase(Reservation.Phase.CONFIRMED, transaction.now())
                : retimed;
    }
}
