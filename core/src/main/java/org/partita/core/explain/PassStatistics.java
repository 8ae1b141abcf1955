package org.partita.core.explain;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * Statistics on a scheduler's passes (scheduling cycles) since its process started.
 *
 * @param since seconds since 1970
 * @param cutShort the passes that ended before they had reached every job
 * @param recent absent before the first pass
 * @param proposed the job starts that it proposed to the server
 * @param refused the proposals that the server refused, by the kind of reason
 */
@ApiSchema(name = "PassStatistics", description = "The scheduling passes of a scheduler's process since it started.")
public record PassStatistics(
        long since,
        long passes,
        long cutShort,
        @Nullable RecentPasses recent,
        long proposed,
        Map<String, Long> refused) {

    @ApiSchema(
            name = "PassStatisticsRecent",
            description =
                    "The latest scheduling pass, and the spread of the figures over the last few, whose number is count.")
    public record RecentPasses(PassSummary last, int count, MedianAndMax micros, MedianAndMax depth) {}

    /**
     * The figures of one pass.
     *
     * @param depth how many jobs it tried. Once a job is blocked, the others of its class are not tried
     * @param waiting the number of jobs that were queued when it began
     */
    @ApiSchema(name = "PassStatisticsPass", description = "The figures of one scheduling pass.")
    public record PassSummary(long at, long micros, int depth, int waiting, int starts, int topJobs) {}

    @ApiSchema(
            name = "PassStatisticsSpread",
            description = "The median and the maximum of a figure over the recent passes.")
    public record MedianAndMax(long median, long most) {}
}
