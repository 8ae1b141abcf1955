package org.partita.core.state;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.json.PinnedFormat;

/** How long a user's last few completed runs took, oldest first, from which the next one's length is guessed. */
@PinnedFormat("database/recent-runs")
public record RecentRuns(String user, List<Long> seconds) {
    private static final int KEPT = 8;

    public RecentRuns with(long latest) {
        return new RecentRuns(
                user,
                Stream.concat(seconds.stream().skip(Math.max(0, seconds.size() + 1 - KEPT)), Stream.of(latest))
                        .toList());
    }
}
