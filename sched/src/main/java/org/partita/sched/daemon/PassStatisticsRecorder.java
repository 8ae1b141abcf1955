package org.partita.sched.daemon;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.partita.core.explain.PassStatistics;
import org.partita.core.fit.Reason;
import org.partita.sched.plan.PassResult;

/** Counts passes, proposals and refusals, and remembers the latest passes. */
final class PassStatisticsRecorder {
    private static final int MAX_RECENT_PASSES = 1000;

    private final long since;
    private final Deque<PassStatistics.PassSummary> recent = new ArrayDeque<>();
    private final Map<String, Long> recordRefusal = new TreeMap<>();
    private long passes;
    private long cutShort;
    private long proposed;

    PassStatisticsRecorder(long since) {
        this.since = since;
    }

    void recordPass(PassResult result, long at, long micros) {
        passes++;
        cutShort += result.finished() ? 0 : 1;
        proposed += result.starts().size();
        if (recent.size() == MAX_RECENT_PASSES) {
            recent.removeFirst();
        }
        recent.add(new PassStatistics.PassSummary(
                at,
                micros,
                result.jobsConsidered(),
                result.waiting(),
                result.starts().size(),
                result.topJobs().size()));
    }

    void recordRefusal(Reason reason) {
        recordRefusal.merge(reason.kind(), 1L, Long::sum);
    }

    PassStatistics statistics() {
        PassStatistics.RecentPasses latest = recent.isEmpty()
                ? null
                : new PassStatistics.RecentPasses(
                        recent.getLast(),
                        recent.size(),
                        spread(PassStatistics.PassSummary::micros),
                        spread(PassStatistics.PassSummary::depth));
        return new PassStatistics(since, passes, cutShort, latest, proposed, new TreeMap<>(recordRefusal));
    }

    private PassStatistics.MedianAndMax spread(ToLongFunction<PassStatistics.PassSummary> measure) {
        long[] sorted = recent.stream().mapToLong(measure).sorted().toArray();
        return new PassStatistics.MedianAndMax(sorted[sorted.length / 2], sorted[sorted.length - 1]);
    }
}
