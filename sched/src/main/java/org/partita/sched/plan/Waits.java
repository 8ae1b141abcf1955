package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.partita.core.fit.Reason;
import org.partita.core.wire.FromSched;
import org.partita.sched.explain.Obstacles;
import org.partita.sched.place.Demand;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Line;
import org.partita.sched.view.View;

/**
 * Collects the classes that a pass leaves waiting. Those that wait for room are explained at its end, once for all
 * that are alike, so that their numbers count every job that it started.
 */
final class Waits {
    private record Miss(Demand demand, Window window) {}

    private final View.Board board;
    private final Sketch sketch;
    private final Map<Line, Reason> given = new HashMap<>();
    private final Set<Line> forRoom = new HashSet<>();

    Waits(View.Board board, Sketch sketch) {
        this.board = board;
        this.sketch = sketch;
    }

    void because(Line line, Reason reason) {
        given.put(line, reason);
    }

    void forRoom(Line line) {
        forRoom.add(line);
    }

    Decision explain(boolean finished) {
        Function<Line, Reason> obstacleOf = obstacles();
        List<FromSched.ClassReason> reasons = new ArrayList<>();
        for (Line line : board.lines()) {
            Reason reason = forRoom.contains(line) ? obstacleOf.apply(line) : given.get(line);
            if (reason != null) {
                reasons.add(new FromSched.ClassReason(line.jobClass(), reason));
            }
        }
        List<FromSched.TopJob> topJobs = sketch.booked().stream()
                .map(booked -> topJob(booked, obstacleOf.apply(booked.turn().line())))
                .toList();
        return new Decision(List.copyOf(sketch.starts()), topJobs, reasons, finished);
    }

    private Function<Line, Reason> obstacles() {
        List<Long> topJobs =
                sketch.booked().stream().map(booked -> booked.turn().job().id()).toList();
        Obstacles obstacles =
                new Obstacles(board.timeline().fleet().dimensions(), sketch.openings(Window.PRESENT), topJobs);
        Map<Miss, Reason> known = new HashMap<>();
        return line -> known.computeIfAbsent(
                new Miss(line.ask().demand(), sketch.contestedBy(line.ask())),
                miss -> obstacles.of(miss.demand(), miss.window()));
    }

    private static FromSched.TopJob topJob(Sketch.Booked booked, Reason reason) {
        EarliestFit.Slot slot = booked.slot();
        Long startsAt = slot.startIsKnown() ? slot.window().from() : null;
        return new FromSched.TopJob(
                booked.turn().job().id(), reason, startsAt, slot.assignment().execVnode());
    }
}
