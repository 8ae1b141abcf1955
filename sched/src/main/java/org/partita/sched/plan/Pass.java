package org.partita.sched.plan;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Line;
import org.partita.sched.view.View;

/** Takes jobs in order. Each starts if it fits around the top jobs so far, and else becomes one while the depth allows. */
final class Pass {
    private final View.Board board;
    private final Policy policy;
    private final Sketch sketch;
    private final Waits waits;

    Pass(View.Board board, Policy policy, Sketch sketch) {
        this.board = board;
        this.policy = policy;
        this.sketch = sketch;
        waits = new Waits(board, sketch);
    }

    Decision run(BooleanSupplier outOfTime) {
        Lineup lineup = new Lineup(board.lines(), policy.order());
        while (!lineup.isEmpty() && !outOfTime.getAsBoolean()) {
            Turn turn = lineup.next();
            if (place(turn)) {
                lineup.callNextOf(turn);
            }
        }
        lineup.unreached().forEach(line -> waits.because(line, Obstacle.NOT_YET_CONSIDERED.reason()));
        return waits.explain(lineup.isEmpty());
    }

    /** Returns whether the job started or became a top job. If not, the rest of its class would fare no better. */
    private boolean place(Turn turn) {
        Ask ask = turn.line().ask();
        Optional<Reason> reason = barred(turn.line());
        if (reason.isEmpty() && sketch.start(turn)) {
            return true;
        }
        reason = reason.or(() -> board.prospects().hopeless(ask.queue(), ask.demand()));
        if (reason.isPresent()) {
            waits.because(turn.line(), reason.get());
            return false;
        }
        waits.forRoom(turn.line());
        return sketch.booked().size() < policy.depth() && sketch.book(turn);
    }

    private Optional<Reason> barred(Line line) {
        for (Gate gate : policy.gates()) {
            Optional<Reason> reason = gate.bars(line);
            if (reason.isPresent()) {
                return reason;
            }
        }
        return line.ask().never();
    }
}
