package org.partita.server.machine.reservation;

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
import org.partita.core.reservation.Timetable;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/**
 * Changes a reservation, all or nothing. New times are those of its next occurrence.
 *
 * @param offer its scheduler's answer to an earlier {@link NeedsRoom}
 */
public record AlterReservation(
        Caller caller,
        String id,
        ReservationRequest request,
        @Nullable Timetable offer) implements Command<AlterReservation.Result> {
    /** What came of it. */
    public sealed interface Result {}

    /** It is changed. */
    public record Altered(Reservation reservation) implements Result {}

    /**
     * It would hold time that it does not have yet.
     *
     * @param refusal why the offer, if there was one, is of no use
     */
    public record NeedsRoom(Reservation wanted, Optional<Reason> refusal) implements Result {}

    /** It may not have that time, however much room there is. */
    public record Denied(Reservation reservation, Reason reason) implements Result {}

    @Override
    public Result decide(Step step) {
        Reservation before = ReservationLookup.requireOwn(step, caller, id);
        Reservation wanted = wanted(step, before);
        step.heap().requireRoom(before, wanted);
        Occurrence had = before.timetable().first();
        Occurrence wants = wanted.timetable().first();
        if (before.holdsNodes()
                && !before.isMaintenance()
                && (wants.start() < had.start() || wants.end() > had.end())) {
            ReservationAdmission.Result admission = new ReservationAdmission(
                            step.state(), before.partition(), step.now())
                    .judge(wanted, step.role(caller).covers(Role.OPERATOR));
            if (admission instanceof ReservationAdmission.Refused refused) {
                return new Denied(before, refused.reason());
            }
            wanted = ((ReservationAdmission.Admitted) admission).reservation();
            if (offer == null || !offer.hasTimesOf(wanted.timetable())) {
                return new NeedsRoom(wanted, Optional.empty());
            }
            Reservation placed =
                    wanted.with(wanted.spec(), wanted.isRunning() ? wanted.timetable() : offer, step.now());
            Optional<Reason> refusal = ReservationCheck.check(step.state(), placed, step.now())
                    .or(() -> ReservationCharges.check(step, placed));
            return refusal.isPresent() ? new NeedsRoom(wanted, refusal) : altered(step, placed);
        }
        return altered(step, wanted);
    }

    private Result altered(Step step, Reservation reservation) {
        ReservationQueue.put(step, reservation, Action.CHANGED, caller.text());
        Lifecycle.advance(step, reservation);
        return new Altered(reservation);
    }

    private Reservation wanted(Step step, Reservation before) {
        if (before.phase() == Reservation.Phase.ENDING) {
            throw ErrorCode.UNKNOWN_RESERVATION.because("it has ended");
        }
        ReservationForm form = new ReservationForm(request, step.state(), step.role(caller), step.now());
        Settings settings = form.settings(before.spec().settings());
        Resources resources = form.resources();
        form.refuse(
                "an alteration",
                Map.of(
                        "rule",
                        request.rrule() != null || request.timezone() != null,
                        "earliest slot",
                        request.earliest(),
                        "hosts",
                        request.hosts() != null,
                        "job",
                        request.job() != null || request.qmove() != null,
                        "resource but select",
                        !resources.without(BuiltIn.SELECT).isEmpty(),
                        "sched",
                        !settings.find(ReservationAttributes.SCHED)
                                .equals(before.spec().settings().find(ReservationAttributes.SCHED))));
        Reservation wanted =
                before.with(before.spec().with(before.spec().request(), settings), before.timetable(), step.now());
        if (!before.holdsNodes()
                && before.spec().byOperator()
                && !step.role(caller).covers(Role.OPERATOR)
                && form.givesTimes()) {
            throw ErrorCode.UNAUTHORIZED.because("an operator asked for it, and it has yet to be confirmed");
        }
        if (!resources.isEmpty()) {
            wanted = Shrinking.to(step.state(), wanted, resources);
        }
        return form.givesTimes()
                ? retimed(step, wanted, form.times(before.timetable().first()))
                : wanted;
    }

    private static Reservation retimed(Step step, Reservation reservation, Occurrence times) {
        List<Occurrence> occurrences = reservation.timetable().occurrences();
        if (occurrences.size() > 1 && times.end() > occurrences.get(1).start()) {
            throw ErrorCode.BAD_TIME.because("it would run into its next occurrence");
        }
        if (reservation.isRunning()
                && times.start() != occurrences.get(0).start()
                && !ReservationQueue.activeJobs(step.state(), reservation).isEmpty()) {
            throw ErrorCode.BAD_TIME.because("the start cannot move while it has running jobs");
        }
        Reservation retimed = reservation.with(
                reservation.spec(), reservation.timetable().withFirst(times.start(), times.end()), step.now());
        return retimed.isRunning() && times.start() > step.now()
                ? retimed.in(Reservation.Phase.CONFIRMED, step.now())
                : retimed;
    }
}
