package org.partita.sched.reserve;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.fit.ReservationFit;
import org.partita.core.fit.RunLimitFit;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.plan.Planner;
import org.partita.sched.policy.Almanac;
import org.partita.sched.policy.Hours;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.View;

/** Answers whether a partition can hold a reservation. Guests do not stand in its way, and only the {@link ProtectedTopJobs} do. */
public final class Reserver {
    /** Most occurrences fit where the one before did. Past this many that do not, the deadline counts. */
    private static final int SEARCHES_ALWAYS_MADE = 100;

    private final ClusterState state;
    private final Sched sched;
    private final Reservation wanted;
    private final Grounds grounds;
    private final Hours hours;
    private final RunLimitFit limits;
    private final long now;
    private final BooleanSupplier outOfTime;
    private int searches;

    private Reserver(
            View view, Question.Reserve question, List<Planner.Booking> topJobs, long now, BooleanSupplier outOfTime) {
        state = view.state();
        sched = view.sched().orElseThrow();
        wanted = question.wanted();
        this.now = now;
        this.outOfTime = outOfTime;
        grounds = new Grounds(state, view.board(now).policy(), question, topJobs, now);
        limits = new RunLimitFit(state, wanted, now);
        // A waiting job does not get round its queue's hours by having a reservation made for it.
        hours = wanted.admittedBy() != null && wanted.spec().origin() != null
                ? new Almanac(sched.settings(), view.zone()).hoursOf(wanted.admittedBy())
                : Almanac.outsideDedicatedTime(sched.settings(), view.zone());
    }

    public static Reply answer(View view, Question.Reserve question, long now, BooleanSupplier outOfTime) {
        List<Planner.Booking> topJobs = ProtectedTopJobs.from(question, view.board(now));
        Reply reply = new Reserver(view, question, topJobs, now, outOfTime).reply(question.purpose());
        if (reply instanceof Reply.NoRoom noRoom
                && !topJobs.isEmpty()
                && new Reserver(view, question, List.of(), now, outOfTime).reply(question.purpose())
                        instanceof Reply.Offer) {
            return new Reply.NoRoom(Obstacle.DELAYS_TOP_JOB.reason(), noRoom.occurrence());
        }
        return reply;
    }

    private Reply reply(Question.Purpose purpose) {
        return switch (purpose) {
            case NEW -> wanted.spec().earliest() ? earliest() : atItsTimes();
            case REPAIR -> repaired();
            case MOVE -> moved();
        };
    }

    private Reply atItsTimes() {
        List<Placement> each = new ArrayList<>();
        for (Occurrence occurrence : wanted.timetable().occurrences()) {
            Optional<Reason> bar = barred(occurrence);
            if (bar.isPresent()) {
                return noRoom(bar.get(), occurrence);
            }
            Optional<Placement> found = each.isEmpty()
                    ? Optional.empty()
                    : Optional.of(each.get(each.size() - 1)).filter(last -> grounds.holds(last, windowOf(occurrence)));
            if (found.isEmpty() && !maySearch()) {
                return noRoom(Obstacle.TOO_MANY_PLACEMENTS.reason(), occurrence);
            }
            found = found.or(() -> grounds.place(windowOf(occurrence)));
            if (found.isEmpty()) {
                return noRoom(grounds.misfit(windowOf(occurrence)), occurrence);
            }
            each.add(found.get());
        }
        return new Reply.Offer(wanted.timetable().placed(each));
    }

    private Reply earliest() {
        Occurrence asked = wanted.timetable().first();
        long from = Math.max(now + 1, asked.start());
        while (true) {
            EarliestFit.Slot slot =
                    grounds.earliest(from, asked.seconds(), hours).orElse(null);
            if (slot == null || !slot.startIsKnown()) {
                return noRoom(
                        slot == null
                                ? grounds.misfit(new Window(from, from + asked.seconds()))
                                : Obstacle.NO_KNOWN_SLOT.reason(),
                        asked);
            }
            Window window = slot.window();
            Optional<Reason> over = overLimit(window);
            if (over.isEmpty()) {
                return new Reply.Offer(Timetable.once(window.from(), window.until())
                        .placed(List.of(grounds.placementOf(slot.assignment().nodes()))));
            }
            OptionalLong relief = state.reservations().all().stream()
                    .filter(Reservation::holdsNodes)
                    .flatMap(other -> other.timetable().between(window.from(), window.until()).stream()
                            .limit(1))
                    .mapToLong(Occurrence::end)
                    .min();
            if (relief.isEmpty() || !maySearch()) {
                return noRoom(over.get(), asked);
            }
            from = relief.getAsLong();
        }
    }

    /** Mends the occurrences that it can, and leaves the others as they are. */
    private Reply repaired() {
        Timetable timetable = wanted.timetable();
        Repairs first = new Repairs(state, wanted.request(), grounds, this::maySearch);
        Repairs later = new Repairs(state, wanted.spec().request(), grounds, this::maySearch);
        List<Placement> each = new ArrayList<>();
        Reply failure = new Reply.Declined("it has lost no node");
        boolean mended = false;
        for (Occurrence occurrence : timetable.occurrences()) {
            Repairs repairs = each.isEmpty() ? first : later;
            Set<String> lost = ReservationFit.losses(state, wanted, occurrence).keySet();
            Optional<Placement> found = lost.isEmpty()
                    ? Optional.empty()
                    : repairs.of(timetable.placementOf(occurrence), lost, windowOf(occurrence));
            if (!lost.isEmpty() && found.isEmpty() && failure instanceof Reply.Declined) {
                failure = noRoom(
                        repairs.misfit(timetable.placementOf(occurrence), lost, windowOf(occurrence)), occurrence);
            }
            mended |= found.isPresent();
            each.add(found.orElse(timetable.placementOf(occurrence)));
        }
        return mended ? new Reply.Offer(timetable.placed(each)) : failure;
    }

    /** One that is running stays on its nodes, and the server judges whether they are free for longer. */
    private Reply moved() {
        Timetable timetable = wanted.timetable();
        Occurrence next = timetable.first();
        Optional<Reason> bar = wanted.isRunning() ? outsideHours(next) : barred(next);
        if (bar.isPresent()) {
            return noRoom(bar.get(), next);
        }
        Optional<Placement> found = Optional.of(timetable.placementOf(next))
                .filter(same -> wanted.isRunning() || grounds.holds(same, windowOf(next)))
                .or(() -> grounds.place(windowOf(next)));
        if (found.isEmpty()) {
            return noRoom(grounds.misfit(windowOf(next)), next);
        }
        return new Reply.Offer(timetable.withFirstOn(found.get()));
    }

    /** What rules a time out, whichever nodes are free. */
    private Optional<Reason> barred(Occurrence occurrence) {
        Window window = windowOf(occurrence);
        return outsideHours(occurrence).or(() -> overLimit(window)).or(() -> grounds.poolShortfall(window));
    }

    private Optional<Reason> overLimit(Window window) {
        return ReservationCheck.overLimit(state, sched, wanted, window.from(), window.until())
                .or(() -> limits.during(window.from(), window.until()));
    }

    private Optional<Reason> outsideHours(Occurrence occurrence) {
        Window window = windowOf(occurrence);
        return hours.closedAt(window.from()).isPresent()
                        || hours.longestFrom(window.from()) < window.until() - window.from()
                ? Optional.of(Obstacle.DEDICATED_CONFLICT.reason())
                : Optional.empty();
    }

    private boolean maySearch() {
        return ++searches <= SEARCHES_ALWAYS_MADE || !outOfTime.getAsBoolean();
    }

    private Window windowOf(Occurrence occurrence) {
        return new Window(Math.max(now + 1, occurrence.start()), Math.max(now + 2, occurrence.end()));
    }

    private Reply noRoom(Reason reason, Occurrence occurrence) {
        return new Reply.NoRoom(reason, wanted.spec().recurrence() == null ? null : occurrence.start());
    }
}
