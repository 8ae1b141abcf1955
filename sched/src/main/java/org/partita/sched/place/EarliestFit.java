package org.partita.sched.place;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import org.partita.sched.policy.Hours;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.Length;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.Window;

/**
 * Finds the first time at which a job fits for its whole length. Room appears only where a span ends, so it walks the
 * ends in order, recounts just the nodes that each one frees, and searches only when the counts allow a fit.
 */
public final class EarliestFit {
    /**
     * When and where.
     *
     * @param startIsKnown false if it comes after the stand-in end of a job that has no walltime
     */
    public record Slot(Window window, boolean startIsKnown, Assignment assignment) {}

    /** Each gauge only spares searches, and a select can have thousands of terms. */
    private static final int MOST_GAUGES = 8;

    /** Booking the nodes that are busy anyway leaves the idle ones to jobs of any length. Guests and sleepers are spared first. */
    private static final Comparator<Berth> BUSIEST_FIRST = Comparator.comparingInt(Berth::burden)
            .thenComparingLong(Berth::idleCpus)
            .thenComparingInt(Berth::index);

    private final Fleet fleet;
    private final Demand demand;
    private final Length length;
    private final Hours hours;
    private final List<Gauge> gauges;
    private Window window;
    private Room room;
    private boolean startIsKnown = true;

    private EarliestFit(Fleet fleet, Demand demand, Length length, Hours hours, long from) {
        this.fleet = fleet;
        this.demand = demand;
        this.length = length;
        this.hours = hours;
        window = new Window(from, from + length.seconds());
        room = Room.during(fleet, window);
        gauges = Gauge.allOf(demand).limit(MOST_GAUGES).toList();
    }

    /** Looks from the next second on, which is when every job that is past its walltime is taken to end. */
    public static Optional<Slot> after(long now, Timeline timeline, Demand demand, Length length, Hours hours) {
        OptionalLong from = hours.firstStart(now + 1, length.atMost());
        return from.isEmpty()
                ? Optional.empty()
                : new EarliestFit(timeline.fleet(), demand, length, hours, from.getAsLong()).walk(timeline.byEnd());
    }

    private Optional<Slot> walk(Collection<Span> byEnd) {
        countNodesFreeNow();
        fleet.sleepers().forEach(this::recount);
        for (Span span : byEnd) {
            if (span.window().until() > window.from()) {
                Optional<Slot> slot = tryWindow();
                OptionalLong next = hours.firstStart(span.window().until(), length.atMost());
                if (slot.isPresent() || next.isEmpty()) {
                    return slot;
                }
                window = new Window(next.getAsLong(), next.getAsLong() + length.seconds());
                room = Room.during(fleet, window);
            }
            startIsKnown &= span.endIsKnown();
            span.claims().forEachRelieved(window, this::recount);
        }
        return tryWindow();
    }

    private void countNodesFreeNow() {
        Term least = demand.least();
        IntUnaryOperator next = from -> fleet.freeNow().next(least.scope(), from, least.need());
        for (int at = next.applyAsInt(0); at >= 0; at = next.applyAsInt(at + 1)) {
            recount(fleet.berth(at));
        }
    }

    private void recount(Berth berth) {
        gauges.forEach(gauge -> gauge.recount(berth, room));
    }

    private Optional<Slot> tryWindow() {
        if (!gaugesAllow() || !demand.fitsPools(window)) {
            return Optional.empty();
        }
        // The window may have slid into other top jobs' spans since a node was counted.
        gauges.forEach(gauge -> gauge.recountAll(room));
        if (!gaugesAllow()) {
            return Optional.empty();
        }
        List<Berth> berths =
                gauges.get(0).berthsWithRoom().sorted(BUSIEST_FIRST).toList();
        return new SetSearch(demand, room, Candidates.listed(berths))
                .run()
                .map(assignment -> new Slot(window, startIsKnown, assignment));
    }

    private boolean gaugesAllow() {
        for (Gauge gauge : gauges) {
            if (!gauge.isEnough()) {
                return false;
            }
        }
        return true;
    }
}
