package org.partita.core.state;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.json.PinnedFormat;

/** How long a user's last few completed runs took, oldest first. The length of the next run is predicted from them. */
@PinnedFormat("database/recent-runs")
public record RecentRuns(String user, List<Long> seconds) {
    private static final int MAX_RUNS = 8;

    public RecentRuns with(long latest) {
        return new RecentRuns(
                user,
                Stream.concat(seconds.stream().skip(Math.max(0, seconds.size() + 1 - MAX_RUNS)), Stream.of(latest))
                        .toList());
    }
}
