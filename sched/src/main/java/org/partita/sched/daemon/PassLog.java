package org.partita.sched.daemon;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.partita.core.explain.PassStatistics;
import org.partita.core.fit.Reason;
import org.partita.sched.plan.Decision;

/** Counts passes, proposals and refusals, and remembers the latest passes. */
final class PassLog {
    private static final int PASSES_KEPT = 1000;

    private final long since;
    private final Deque<PassStatistics.Pass> recent = new ArrayDeque<>();
    private final Map<String, Long> refused = new TreeMap<>();
    private long passes;
    private long cutShort;
    private long proposed;

    PassLog(long since) {
        this.since = since;
    }

    void passed(Decision decision, long at, long micros) {
        passes++;
        cutShort += decision.finished() ? 0 : 1;
        proposed += decision.starts().size();
        if (recent.size() == PASSES_KEPT) {
            recent.removeFirst();
        }
        recent.add(new PassStatistics.Pass(
                at,
                micros,
                decision.depth(),
                decision.waiting(),
                decision.starts().size(),
                decision.topJobs().size()));
    }

    void refused(Reason reason) {
        refused.merge(reason.kind(), 1L, Long::sum);
    }

    PassStatistics statistics() {
        PassStatistics.Recent latest = recent.isEmpty()
                ? null
                : new PassStatistics.Recent(
                        recent.getLast(),
                        recent.size(),
                        spread(PassStatistics.Pass::micros),
                        spread(PassStatistics.Pass::depth));
        return new PassStatistics(since, passes, cutShort, latest, proposed, new TreeMap<>(refused));
    }

    private PassStatistics.Spread spread(ToLongFunction<PassStatistics.Pass> measure) {
        long[] sorted = recent.stream().mapToLong(measure).sorted().toArray();
        return new PassStatistics.Spread(sorted[sorted.length / 2], sorted[sorted.length - 1]);
    }
}
