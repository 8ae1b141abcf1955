package org.partita.sched.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.wire.FromSched;
import org.partita.sched.order.Turn;
import org.partita.sched.place.Assignment;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.Openings;
import org.partita.sched.timeline.Length;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;

/** The starts, preemptions and top jobs of one pass, pencilled in on the timeline until it is closed. */
public final class Sketch implements AutoCloseable {
    /** A top job and its slot. */
    public record Booked(Turn turn, EarliestFit.Slot slot) {}

    /** Where and for how long a job can start now. */
    public record Fit(Assignment assignment, Length length) {}

    /** Each has an index as large as the fleet, and a standing reservation can make for a great many windows. */
    private static final int SPARE_OPENINGS = 64;

    private final Board board;
    private final Timeline timeline;
    private final long now;
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private final List<FromSched.Start> starts = new ArrayList<>();
    private final List<Booked> booked = new ArrayList<>();
    private final NavigableSet<Long> bookedStarts = new TreeSet<>();

    /** These rely on room only shrinking, so they are dropped whenever a victim gives some back. */
    private final Map<Window, Openings> openings = new HashMap<>();

    Sketch(Board board) {
        this.board = board;
        timeline = board.timeline();
        now = board.now();
    }

    /** Whether a job fits now and delays no top job. One that shrinks to fit gets the longest walltime that does. */
    public Optional<Fit> fit(Ask ask, Job job) {
        if (!isInTime(ask)) {
            return Optional.empty();
        }
        if (!job.isPending() || !job.request().shrinksToFit()) {
            return fit(ask, ask.length());
        }
        long most = Math.max(
                ask.length().seconds(),
                Math.min(
                        Math.min(ask.hours().longestFrom(now), ask.cutOff() - now),
                        job.request().seconds(BuiltIn.MAX_WALLTIME).orElse(Request.FIVE_YEARS)));
        long[] ends = LongStream.concat(
                        LongStream.of(now + most),
                        Stream.of(bookedStarts, timeline.reservedStarts())
                                .flatMap(
                                        times -> times.subSet(now + ask.length().seconds(), now + most).stream())
                                .mapToLong(Long::longValue))
                .sorted()
                .toArray();
        // A longer job fits nowhere that a shorter one does not, so the longest can be found by halving.
        Optional<Fit> longest = Optional.empty();
        int low = 0;
        int high = ends.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            Optional<Fit> fit = fit(ask, Length.exactly(ends[middle] - now));
            if (fit.isPresent()) {
                longest = fit;
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return longest;
    }

    /** Where a job could start in a moment, if that takes only the leaving of guests or the waking of nodes. */
    Optional<EarliestFit.Slot> inAMoment(Ask ask) {
        if (!isInTime(ask) || !ask.demand().fitsPools(Window.PRESENT)) {
            return Optional.empty();
        }
        Length length = safeLength(ask);
        Window whole = new Window(now + 1, now + 1 + length.seconds());
        Window contested = new Window(now + 1, Math.max(now + 1, lastStartBefore(whole.until())) + 1);
        return !ask.demand().fitsPools(contested)
                ? Optional.empty()
                : openings(contested)
                        .findLeastBurdened(ask.demand())
                        .filter(found -> found.claims().areBurdened())
                        .map(found -> new EarliestFit.Slot(whole, true, found));
    }

    /** A job's length where it may meet a reservation, which counts on its walltime and not on a soft one. */
    Length safeLength(Ask ask) {
        return timeline.reservedStarts().isEmpty() ? ask.length() : ask.length().hard();
    }

    /** Whether prime time and dedicated time let a job start now. */
    boolean isInTime(Ask ask) {
        return ask.length().atMost() <= ask.hours().longestFrom(now)
                && ask.hours().closedAt(now).isEmpty();
    }

    Optional<EarliestFit.Slot> earliest(Turn turn, boolean afterAllBooked) {
        Ask ask = turn.ask();
        long after = Math.max(
                ArrayCaps.fullUntil(board, turn.job()),
                afterAllBooked && !bookedStarts.isEmpty() ? bookedStarts.last() - 1 : now);
        Optional<EarliestFit.Slot> slot = EarliestFit.after(after, timeline, ask.demand(), ask.length(), ask.hours());
        return slot.filter(found -> mustBeHard(ask.length(), found.assignment()))
                        .isPresent()
                ? EarliestFit.after(after, timeline, ask.demand(), ask.length().hard(), ask.hours())
                : slot;
    }

    /**
     * The part of a job's time that decides whether it can start now: up to the start of the last top job or
     * reservation that it would outlast. However many walltimes there are, a pass meets only one such window for each of those.
     */
    public Window contestedBy(Length length) {
        long last = lastStartBefore(now + length.seconds());
        return last == Long.MIN_VALUE ? Window.PRESENT : Window.fromNowUntil(last + 1);
    }

    public Openings openings(Window window) {
        if (openings.size() > bookedStarts.size() + SPARE_OPENINGS) {
            openings.clear();
        }
        return openings.computeIfAbsent(
                window,
                absent -> window.hasBegun()
                        ? Openings.fromNow(timeline.fleet(), window)
                        : Openings.during(timeline.fleet(), window));
    }

    public List<FromSched.Start> starts() {
        return starts;
    }

    public List<Booked> booked() {
        return booked;
    }

    boolean start(Turn turn, Ask ask) {
        Optional<Fit> fit = fit(ask, turn.job());
        fit.ifPresent(found -> start(turn, found, List.of()));
        return fit.isPresent();
    }

    void start(Turn turn, Fit fit, List<FromSched.Victim> victims) {
        draw(new Span(
                turn.job().id(),
                Window.fromNowUntil(
                        Math.min(now + fit.length().seconds(), turn.ask().cutOff())),
                fit.length().known(),
                fit.assignment().claims()));
        propose(turn, fit, victims);
    }

    /** Sends a start to the server without drawing it. */
    void propose(Turn turn, Fit fit, List<FromSched.Victim> victims) {
        Job job = turn.job();
        Long walltime = job.isPending() && job.request().shrinksToFit()
                ? Long.valueOf(Math.min(
                        fit.length().seconds(),
                        job.request().seconds(BuiltIn.MAX_WALLTIME).orElse(Long.MAX_VALUE)))
                : null;
        starts.add(new FromSched.Start(job.id(), fit.assignment().nodes(), walltime, victims));
    }

    /** Makes a job a top job. */
    void book(Turn turn, EarliestFit.Slot slot) {
        draw(new Span(
                turn.job().id(),
                slot.window(),
                turn.ask().length().known(),
                slot.assignment().claims()));
        booked.add(new Booked(turn, slot));
        bookedStarts.add(slot.window().from());
    }

    /** Swaps one span for another. Either may be none. */
    void replace(@Nullable Span before, @Nullable Span after) {
        if (before != null) {
            timeline.remove(before);
            undo.push(() -> timeline.add(before));
        }
        if (after != null) {
            draw(after);
        }
        openings.clear();
    }

    /** A point that {@link #rollBack} can return to, if only {@link #replace} has been called since. */
    int mark() {
        return undo.size();
    }

    void rollBack(int mark) {
        while (undo.size() > mark) {
            undo.pop().run();
        }
        openings.clear();
    }

    @Override
    public void close() {
        rollBack(0);
    }

    private Optional<Fit> fit(Ask ask, Length length) {
        Window contested =
                contestedBy(now + length.seconds() > ask.cutOff() ? Length.exactly(ask.cutOff() - now) : length);
        Optional<Assignment> found;
        if (ask.resumes().isPresent()) {
            // Its claim is older than any booking, and it may go on where a new job may not, on an offline node.
            found = ask.resumes().filter(same -> same.claims().fitDuring(Window.PRESENT) && areUp(same));
        } else {
            found = ask.demand().fitsPools(contested) ? openings(contested).findBest(ask.demand()) : Optional.empty();
        }
        return found.flatMap(assignment ->
                mustBeHard(length, assignment) ? fit(ask, length.hard()) : Optional.of(new Fit(assignment, length)));
    }

    boolean areUp(Assignment assignment) {
        return assignment.nodes().stream()
                .allMatch(node -> board.state().node(node).orElseThrow().up());
    }

    private static boolean mustBeHard(Length length, Assignment assignment) {
        return length.seconds() < length.atMost() && assignment.claims().meetReservations();
    }

    /** Long.MIN_VALUE if there is none. */
    private long lastStartBefore(long time) {
        return Math.max(
                Objects.requireNonNullElse(bookedStarts.lower(time), Long.MIN_VALUE),
                Objects.requireNonNullElse(timeline.reservedStarts().lower(time), Long.MIN_VALUE));
    }

    private void draw(Span span) {
        timeline.add(span);
        undo.push(() -> timeline.remove(span));
    }
}
