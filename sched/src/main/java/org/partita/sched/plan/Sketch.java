package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.partita.core.wire.FromSched;
import org.partita.sched.place.Assignment;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.Openings;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Ask;

/** The starts and top jobs of one pass, pencilled in on the timeline until it is closed. Room only shrinks meanwhile. */
final class Sketch implements AutoCloseable {
    /** A top job and its slot. */
    record Booked(Turn turn, EarliestFit.Slot slot) {}

    private final Timeline timeline;
    private final long now;
    private final List<Span> spans = new ArrayList<>();
    private final List<FromSched.Start> starts = new ArrayList<>();
    private final List<Booked> booked = new ArrayList<>();
    private final NavigableSet<Long> bookedStarts = new TreeSet<>();
    private final Map<Window, Openings> openings = new HashMap<>();

    Sketch(Timeline timeline, long now) {
        this.timeline = timeline;
        this.now = now;
    }

    /** Starts a job if it fits now and delays no top job. */
    boolean start(Turn turn) {
        Ask ask = turn.line().ask();
        Window contested = contestedBy(ask);
        Optional<Assignment> fit =
                ask.demand().fitsPools(contested) ? openings(contested).find(ask.demand()) : Optional.empty();
        fit.ifPresent(assignment -> {
            draw(turn, Window.fromNowUntil(now + ask.length().seconds()), assignment);
            starts.add(new FromSched.Start(turn.job().id(), assignment.nodes()));
        });
        return fit.isPresent();
    }

    /** Makes a job a top job at its earliest fit, if one is found. */
    boolean book(Turn turn) {
        Ask ask = turn.line().ask();
        Optional<EarliestFit.Slot> fit = EarliestFit.after(now, timeline, ask.demand(), ask.length());
        fit.ifPresent(slot -> {
            draw(turn, slot.window(), slot.assignment());
            booked.add(new Booked(turn, slot));
            bookedStarts.add(slot.window().from());
        });
        return fit.isPresent();
    }

    /**
     * The part of a job's time that decides whether it can start now: up to the start of the last top job that it would
     * outlast. However many walltimes there are, a pass meets only one such window more than it has top jobs.
     */
    Window contestedBy(Ask ask) {
        Long last = bookedStarts.lower(now + ask.length().seconds());
        return last == null ? Window.PRESENT : Window.fromNowUntil(last + 1);
    }

    Openings openings(Window window) {
        return openings.computeIfAbsent(window, absent -> Openings.fromNow(timeline.fleet(), window));
    }

    List<FromSched.Start> starts() {
        return starts;
    }

    List<Booked> booked() {
        return booked;
    }

    @Override
    public void close() {
        spans.forEach(timeline::remove);
    }

    private void draw(Turn turn, Window window, Assignment assignment) {
        Span span = new Span(turn.job().id(), window, turn.line().ask().length().known(), assignment.claims());
        timeline.add(span);
        spans.add(span);
    }
}
