package org.partita.sched.plan;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.partita.core.wire.FromSched;
import org.partita.sched.view.Board;
import org.partita.sched.view.View;

/** Decides what to start. It does no I/O and reads no clock, and leaves the view as it found it. */
public final class Planner {
    private Planner() {}

    /**
     * Runs one pass, and explains why the other jobs wait.
     *
     * @param now seconds since 1970
     * @param outOfTime is asked before each job; once it says yes, the pass ends with what it has
     */
    public static Decision plan(View view, List<Gate> gates, long now, BooleanSupplier outOfTime) {
        try (Pass pass = Pass.of(view.board(now), gates)) {
            pass.runUntil(turn -> outOfTime.getAsBoolean());
            return pass.decision();
        }
    }

    /** What a pass asks of the server. */
    public record Moves(List<FromSched.Start> starts, Lent lent) {}

    /** The same pass without the explanations. */
    public static Moves moves(Board board) {
        try (Pass pass = Pass.of(board, List.of())) {
            pass.runUntil(turn -> pass.isHalted());
            return new Moves(pass.sketch().starts(), pass.lent());
        }
    }
}
