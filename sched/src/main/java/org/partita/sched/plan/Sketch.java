package org.partita.sched.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.wire.FromSched;
import org.partita.sched.place.Assignment;
import org.partita.sched.place.Demand;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.Search;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Ask;

/** The starts and top jobs of one pass, pencilled in on the timeline until it is closed. */
final class Sketch implements AutoCloseable {
    /** A top job and its slot. */
    record Booked(Turn turn, EarliestFit.Slot slot) {}

    private final Timeline timeline;
    private final long now;
    private final List<Span> spans = new ArrayList<>();
    private final List<FromSched.Start> starts = new ArrayList<>();
    private final List<Booked> booked = new ArrayList<>();

    /** Room only shrinks during a pass, so a demand that has missed will miss again for any window as long. */
    private final Map<Demand, Window> shortestMisses = new HashMap<>();

    Sketch(Timeline timeline, long now) {
        this.timeline = timeline;
        this.now = now;
    }

    /** Starts a job if it fits now and delays no top job. */
    boolean start(Turn turn) {
        Ask ask = turn.line().ask();
        Window window = Window.fromNowUntil(now + ask.length().seconds());
        Window missed = shortestMisses.get(ask.demand());
        if (missed != null && missed.until() <= window.until()) {
            return false;
        }
        Optional<Assignment> fit = Search.fromNow(timeline.fleet(), ask.demand(), window);
        fit.ifPresentOrElse(
                assignment -> {
                    draw(turn, window, assignment);
                    starts.add(new FromSched.Start(turn.job().id(), assignment.nodes()));
                },
                () -> shortestMisses.put(ask.demand(), window));
        return fit.isPresent();
    }

    /** Makes a job a top job at its earliest fit, if one is found. */
    boolean book(Turn turn) {
        Ask ask = turn.line().ask();
        Optional<EarliestFit.Slot> fit = EarliestFit.after(now, timeline, ask.demand(), ask.length());
        fit.ifPresent(slot -> {
            draw(turn, slot.window(), slot.assignment());
            booked.add(new Booked(turn, slot));
        });
        return fit.isPresent();
    }

    List<FromSched.Start> starts() {
        return starts;
    }

    List<Booked> booked() {
        return booked;
    }

    Window shortestMissOf(Demand demand) {
        return requireNonNull(shortestMisses.get(demand));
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
