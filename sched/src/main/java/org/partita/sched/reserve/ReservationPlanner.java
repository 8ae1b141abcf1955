package org.partita.sched.reserve;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.fit.ReservationLimitFit;
import org.partita.core.fit.ReservationNodeFit;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.plan.Planner;
import org.partita.sched.policy.PrimeTimeCalendar;
import org.partita.sched.policy.QueueHours;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.view.SchedulerView;

/** Answers whether a partition can hold a reservation. Guests do not stand in its way, and only the {@link ProtectedTopJobs} do. */
public final class ReservationPlanner {
    /**
     * Most occurrences fit where the previous one did, and need no search. The timeout applies only after this many
     * searches.
     */
    private static final int MIN_SEARCHES_BEFORE_TIMEOUT = 100;

    private final ClusterState state;
    private final Sched sched;
    private final Reservation wanted;
    private final ReservableNodes reservableNodes;
    private final QueueHours hours;
    private final ReservationLimitFit limits;
    private final long now;
    private final BooleanSupplier outOfTime;
    private int searches;

    private ReservationPlanner(
            SchedulerView view,
            SchedulerQuestion.Reserve question,
            List<Planner.Booking> topJobs,
            long now,
            BooleanSupplier outOfTime) {
        state = view.state();
        sched = view.sched().orElseThrow();
        wanted = question.wanted();
        this.now = now;
        this.outOfTime = outOfTime;
        reservableNodes = new ReservableNodes(state, view.passContext(now).policy(), question, topJobs, now);
        limits = new ReservationLimitFit(state, wanted, now);
        // A waiting job must not bypass its queue's hours by having a reservation made for it.
        hours = wanted.admittedBy() != null && wanted.spec().origin() != null
                ? new PrimeTimeCalendar(sched.settings(), view.zone()).hoursOf(wanted.admittedBy())
                : PrimeTimeCalendar.outsideDedicatedTime(sched.settings(), view.zone());
    }

    public static SchedulerReply answer(
            SchedulerView view, SchedulerQuestion.Reserve question, long now, BooleanSupplier outOfTime) {
        List<Planner.Booking> topJobs = ProtectedTopJobs.from(question, view.passContext(now));
        ReservationPlanner planner = new ReservationPlanner(view, question, topJobs, now, outOfTime);
        SchedulerReply reply = planner.reply(question.purpose());
        if (topJobs.isEmpty() || (reply instanceof SchedulerReply.Offer && planner.canExtend())) {
            return reply;
        }
        ReservationPlanner ignoringTopJobs = new ReservationPlanner(view, question, List.of(), now, outOfTime);
        return ignoringTopJobs.reply(question.purpose()) instanceof SchedulerReply.Offer && ignoringTopJobs.canExtend()
                ? new SchedulerReply.NoRoom(
                        ReasonCode.DELAYS_TOP_JOB.reason(),
                        reply instanceof SchedulerReply.NoRoom noRoom ? noRoom.occurrence() : null)
                : reply;
    }

    /** Whether the nodes of a running reservation are free for the time that it asks for beyond its present end. */
    private boolean canExtend() {
        Occurrence asked = wanted.timetable().first();
        return state.reservations()
                .find(wanted.number())
                .filter(Reservation::isRunning)
                .map(present -> present.timetable().first().end())
                .filter(end -> end < asked.end())
                .map(end -> reservableNodes.isAvailable(
                        wanted.timetable().placementOf(asked),
                        new TimeWindow(Math.max(now, end) + 1, Math.max(now + 1, asked.end()) + 1)))
                .orElse(true);
    }

    private SchedulerReply reply(SchedulerQuestion.Purpose purpose) {
        return switch (purpose) {
            case NEW -> wanted.spec().earliest() ? offerEarliest() : offerAtRequestedTimes();
            case REPAIR -> offerRepair();
            case MOVE -> offerMove();
        };
    }

    private SchedulerReply offerAtRequestedTimes() {
        List<Placement> each = new ArrayList<>();
        for (Occurrence occurrence : wanted.timetable().occurrences()) {
            Optional<Reason> reason = whyTimeIsRuledOut(occurrence);
            if (reason.isPresent()) {
                return noRoom(reason.get(), occurrence);
            }
            Optional<Placement> found = each.isEmpty()
                    ? Optional.empty()
                    : Optional.of(each.get(each.size() - 1))
                            .filter(last -> reservableNodes.isAvailable(last, windowOf(occurrence)));
            if (found.isEmpty() && !maySearch()) {
                return noRoom(ReasonCode.TOO_MANY_PLACEMENTS.reason(), occurrence);
            }
            found = found.or(() -> reservableNodes.place(windowOf(occurrence)));
            if (found.isEmpty()) {
                return noRoom(reservableNodes.explainMisfit(windowOf(occurrence)), occurrence);
            }
            each.add(found.get());
        }
        return new SchedulerReply.Offer(wanted.timetable().withPlacements(each));
    }

    private SchedulerReply offerEarliest() {
        Occurrence asked = wanted.timetable().first();
        long from = Math.max(now + 1, asked.start());
        while (true) {
            EarliestFit.TimeSlot timeSlot =
                    reservableNodes.earliestSlot(from, asked.seconds(), hours).orElse(null);
            if (timeSlot == null || !timeSlot.startIsKnown()) {
                return noRoom(
                        timeSlot == null
                                ? reservableNodes.explainMisfit(new TimeWindow(from, from + asked.seconds()))
                                : ReasonCode.NO_KNOWN_SLOT.reason(),
                        asked);
            }
            TimeWindow window = timeSlot.window();
            Optional<Reason> over = overLimit(window);
            if (over.isEmpty()) {
                return new SchedulerReply.Offer(ReservationTimetable.once(window.from(), window.until())
                        .withPlacements(List.of(reservableNodes.placementOf(
                                timeSlot.assignment().nodes()))));
            }
            OptionalLong nextEnd = state.reservations().all().stream()
                    .filter(Reservation::hasReservedNodes)
                    .flatMap(other -> other.timetable().between(window.from(), window.until()).stream()
                            .limit(1))
                    .mapToLong(Occurrence::end)
                    .min();
            if (nextEnd.isEmpty() || !maySearch()) {
                return noRoom(over.get(), asked);
            }
            from = nextEnd.getAsLong();
        }
    }

    /** Repairs the occurrences that it can, and leaves the others as they are. */
    private SchedulerReply offerRepair() {
        ReservationTimetable timetable = wanted.timetable();
        ReservationRepairer first = new ReservationRepairer(state, wanted.request(), reservableNodes, this::maySearch);
        ReservationRepairer later =
                new ReservationRepairer(state, wanted.spec().request(), reservableNodes, this::maySearch);
        List<Placement> each = new ArrayList<>();
        SchedulerReply failure = new SchedulerReply.Declined("it has lost no node");
        boolean repairedAny = false;
        for (Occurrence occurrence : timetable.occurrences()) {
            ReservationRepairer repairer = each.isEmpty() ? first : later;
            Set<String> lost =
                    ReservationNodeFit.lostNodes(state, wanted, occurrence).keySet();
            Optional<Placement> found = lost.isEmpty()
                    ? Optional.empty()
                    : repairer.repair(timetable.placementOf(occurrence), lost, windowOf(occurrence));
            if (!lost.isEmpty() && found.isEmpty() && failure instanceof SchedulerReply.Declined) {
                failure = noRoom(
                        repairer.explainMisfit(timetable.placementOf(occurrence), lost, windowOf(occurrence)),
                        occurrence);
            }
            repairedAny |= found.isPresent();
            each.add(found.orElse(timetable.placementOf(occurrence)));
        }
        return repairedAny ? new SchedulerReply.Offer(timetable.withPlacements(each)) : failure;
    }

    /**
     * Handles a change of time. A running reservation stays on its nodes, and the server checks whether they are free
     * for longer.
     */
    private SchedulerReply offerMove() {
        ReservationTimetable timetable = wanted.timetable();
        Occurrence next = timetable.first();
        Optional<Reason> reason = wanted.isRunning() ? outsideHours(next) : whyTimeIsRuledOut(next);
        if (reason.isPresent()) {
            return noRoom(reason.get(), next);
        }
        Optional<Placement> found = Optional.of(timetable.placementOf(next))
                .filter(same -> wanted.isRunning() || reservableNodes.isAvailable(same, windowOf(next)))
                .or(() -> reservableNodes.place(windowOf(next)));
        if (found.isEmpty()) {
            return noRoom(reservableNodes.explainMisfit(windowOf(next)), next);
        }
        return new SchedulerReply.Offer(timetable.withFirstPlacement(found.get()));
    }

    /** Returns what rules out an occurrence's time, whichever nodes are free. */
    private Optional<Reason> whyTimeIsRuledOut(Occurrence occurrence) {
        TimeWindow window = windowOf(occurrence);
        return outsideHours(occurrence).or(() -> overLimit(window)).or(() -> reservableNodes.poolShortfall(window));
    }

    private Optional<Reason> overLimit(TimeWindow window) {
        return ReservationCheck.checkMaxResvRes(state, sched, wanted, window.from(), window.until())
                .or(() -> limits.checkDuring(window.from(), window.until()));
    }

    private Optional<Reason> outsideHours(Occurrence occurrence) {
        TimeWindow window = windowOf(occurrence);
        return hours.whyClosedAt(window.from()).isPresent()
                        || hours.maxDurationFrom(window.from()) < window.until() - window.from()
                ? Optional.of(ReasonCode.DEDICATED_CONFLICT.reason())
                : Optional.empty();
    }

    private boolean maySearch() {
        return ++searches <= MIN_SEARCHES_BEFORE_TIMEOUT || !outOfTime.getAsBoolean();
    }

    private TimeWindow windowOf(Occurrence occurrence) {
        return new TimeWindow(Math.max(now + 1, occurrence.start()), Math.max(now + 2, occurrence.end()));
    }

    private SchedulerReply noRoom(Reason reason, Occurrence occurrence) {
        return new SchedulerReply.NoRoom(reason, wanted.spec().recurrence() == null ? null : occurrence.start());
    }
}
