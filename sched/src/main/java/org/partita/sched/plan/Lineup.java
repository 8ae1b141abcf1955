package org.partita.sched.plan;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.partita.sched.view.Line;

/** Hands out jobs in the policy's order. It holds one job of each class, so a blocked class costs the same at any size. */
final class Lineup {
    private final PriorityQueue<Turn> turns;

    Lineup(List<Line> lines, List<Comparator<Turn>> order) {
        turns = new PriorityQueue<>(
                lines.size() + 1,
                order.stream().reduce(Comparator::thenComparing).orElseThrow());
        lines.forEach(line -> turns.add(new Turn(line, line.first())));
    }

    boolean isEmpty() {
        return turns.isEmpty();
    }

    Turn next() {
        return turns.remove();
    }

    /** Gives the job behind this one a turn. Without that, the rest of its class gets none. */
    void callNextOf(Turn turn) {
        turn.line().after(turn.job()).ifPresent(job -> turns.add(new Turn(turn.line(), job)));
    }

    Stream<Line> unreached() {
        return turns.stream().map(Turn::line);
    }
}
