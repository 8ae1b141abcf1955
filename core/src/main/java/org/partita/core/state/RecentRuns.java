package org.partita.core.state;

import java.util.List;
import java.util.stream.Stream;

/** A user's last few completed runs, oldest first, from which the next one's length is guessed. */
public record RecentRuns(String user, List<Past> runs) {
    private static final int KEPT = 8;

    /** One run. Its walltime is 0 if it gave none. */
    public record Past(long walltime, long cpus, long seconds) {}

    public RecentRuns with(Past run) {
        return new RecentRuns(
                user,
                Stream.concat(runs.stream().skip(Math.max(0, runs.size() + 1 - KEPT)), Stream.of(run))
                        .toList());
    }
}
