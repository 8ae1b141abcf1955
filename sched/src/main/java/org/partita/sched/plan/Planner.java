package org.partita.sched.plan;

import java.util.function.BooleanSupplier;
import org.partita.sched.view.View;

/** Decides what to start. It does no I/O and reads no clock, and leaves the view as it found it. */
public final class Planner {
    private Planner() {}

    /**
     * Runs one pass.
     *
     * @param now seconds since 1970
     * @param outOfTime is asked before each job; once it says yes, the pass ends with what it has
     */
    public static Decision plan(View view, Policy policy, long now, BooleanSupplier outOfTime) {
        View.Board board = view.board();
        try (Sketch sketch = new Sketch(board.timeline(), now)) {
            return new Pass(board, policy, sketch).run(outOfTime);
        }
    }
}
