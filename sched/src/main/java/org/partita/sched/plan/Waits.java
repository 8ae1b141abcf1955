package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.OwnLimits;
import org.partita.core.fit.Reason;
import org.partita.core.wire.FromSched;
import org.partita.sched.explain.Obstacles;
import org.partita.sched.order.Turn;
import org.partita.sched.place.Demand;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;

/**
 * Collects the classes that a pass leaves waiting. Those that wait for room are explained at its end, once for all
 * that are alike, so that their numbers count every job that it started.
 */
final class Waits {
    private record Miss(Demand demand, Window window) {}

    /** Each costs a search of the timeline. */
    private static final int MOST_ARRAYS_ESTIMATED = 20;

    private final Board board;
    private final Sketch sketch;
    private final Map<Line, Reason> given = new HashMap<>();
    private final Set<Line> forRoom = new HashSet<>();
    private final Map<Line, Turn> atTheirCaps = new HashMap<>();
    private final Map<Long, Reason> ofTopJobs = new HashMap<>();

    Waits(Board board, Sketch sketch) {
        this.board = board;
        this.sketch = sketch;
    }

    void because(Line line, Reason reason) {
        given.put(line, reason);
    }

    void because(Turn turn, Reason reason) {
        because(turn.line(), reason);
        if (reason instanceof Reason.ArrayFull && atTheirCaps.size() < MOST_ARRAYS_ESTIMATED) {
            atTheirCaps.put(turn.line(), turn);
        }
    }

    void forRoom(Turn turn) {
        forRoom.add(turn.line());
    }

    /** For a job that is booked for the moment after. */
    void forAMoment(Turn turn, Obstacle others) {
        forRoom(turn);
        ofTopJobs.put(turn.job().id(), others.reason());
    }

    /** For a job that its budget keeps off some nodes, which may well be idle. */
    void forCheaperRoom(Turn turn, Reason lack) {
        because(turn.line(), lack);
        ofTopJobs.put(turn.job().id(), lack);
    }

    Decision explain(boolean finished, int depth, Lent lent) {
        Function<Ask, Reason> obstacleOf = obstacles();
        List<FromSched.ClassReason> reasons = new ArrayList<>();
        for (Line line : board.lines()) {
            Reason reason = given.get(line);
            if (reason != null || forRoom.contains(line)) {
                reasons.add(new FromSched.ClassReason(
                        line.jobClass(),
                        reason == null ? obstacleOf.apply(line.ask()) : reason,
                        OwnLimits.cause(reason) || OwnLimits.holdBack(board.state(), line.first()),
                        reason == null ? null : estimate(line, reason)));
            }
        }
        List<FromSched.TopJob> topJobs = sketch.booked().stream()
                .map(booked -> topJob(
                        booked,
                        Optional.ofNullable(ofTopJobs.get(booked.turn().job().id()))
                                .orElseGet(() -> obstacleOf.apply(booked.turn().ask()))))
                .toList();
        return new Decision(
                List.copyOf(sketch.starts()),
                topJobs,
                reasons,
                finished,
                Math.min(board.steadyUntil(), lent.steadyUntil()),
                depth,
                board.waiting(),
                lent);
    }

    Function<Ask, Reason> obstacles() {
        List<Long> topJobs =
                sketch.booked().stream().map(booked -> booked.turn().job().id()).toList();
        Obstacles obstacles =
                new Obstacles(board.timeline().fleet().dimensions(), sketch.openings(Window.PRESENT), topJobs);
        Map<Miss, Reason> known = new HashMap<>();
        return ask -> !sketch.isInTime(ask)
                ? ask.hours().boundaryAfter(board.now()).reason()
                : known.computeIfAbsent(
                        new Miss(ask.demand(), sketch.contestedBy(sketch.safeLength(ask))),
                        miss -> obstacles.of(miss.demand(), miss.window()));
    }

    /** An array at its cap is promised nothing, but its next subjob has a start to expect, around all that the pass has planned. */
    private FromSched.@Nullable TopJob estimate(Line line, Reason reason) {
        return Optional.ofNullable(atTheirCaps.get(line))
                .flatMap(turn ->
                        sketch.earliest(turn, false).map(slot -> topJob(new Sketch.Booked(turn, slot), reason)))
                .orElse(null);
    }

    private FromSched.TopJob topJob(Sketch.Booked booked, Reason reason) {
        EarliestFit.Slot slot = booked.slot();
        Long startsAt = slot.startIsKnown() ? board.startOf(slot) : null;
        return new FromSched.TopJob(
                booked.turn().job().id(), reason, startsAt, slot.assignment().placement());
    }
}
