package org.partita.sched.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;

/** The top-job slots that are left in a pass. A queue with a backfill_depth has its own, and the others share the scheduler's. */
final class Depths {
    private static final String SHARED = "";

    private final Board board;
    private final Map<String, Long> left = new HashMap<>();
    private final Set<String> halted = new HashSet<>();

    Depths(Board board) {
        this.board = board;
        if (board.policy().strict()) {
            board.lines().forEach(line -> left.put(keyOf(line.ask()), depthOf(line.ask())));
            left.values().removeIf(slots -> slots == 0);
        }
    }

    boolean hasSlotFor(Ask ask) {
        return left.containsKey(keyOf(ask));
    }

    void take(Ask ask) {
        left.computeIfPresent(keyOf(ask), (key, slots) -> slots == 1 ? null : slots - 1);
    }

    boolean areTaken() {
        return left.isEmpty();
    }

    /** At a depth of 0 nothing is planned around a blocked job, so nothing may pass it. */
    void blocked(Ask ask) {
        if (board.policy().strict() && depthOf(ask) == 0) {
            halted.add(keyOf(ask));
        }
    }

    /** A suspended job is never halted, since the blocked job may need what it has kept. */
    boolean halts(Ask ask) {
        return ask.resumes().isEmpty() && (haltsAll() || halted.contains(keyOf(ask)));
    }

    boolean haltsAll() {
        return halted.contains(SHARED);
    }

    private long depthOf(Ask ask) {
        return ask.ownDepth().orElse((long) board.policy().depth());
    }

    private static String keyOf(Ask ask) {
        return ask.ownDepth().isPresent() ? ask.queue().name() : SHARED;
    }
}
