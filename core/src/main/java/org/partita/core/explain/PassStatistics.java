package org.partita.core.explain;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * What a scheduler's process has done since it started.
 *
 * @param since seconds since 1970
 * @param cutShort the passes that ended before they had reached every job
 * @param recent absent before the first pass
 * @param proposed the starts that it sent to the server
 * @param refused those that the server turned down, by the kind of reason
 */
@ApiSchema(name = "PassStatistics", description = "The scheduling passes of a scheduler's process since it started.")
public record PassStatistics(
        long since, long passes, long cutShort, @Nullable Recent recent, long proposed, Map<String, Long> refused) {

    @ApiSchema(
            name = "PassStatisticsRecent",
            description =
                    "The latest scheduling pass, and the spread of the figures over the last few, whose number is count.")
    public record Recent(Pass last, int count, Spread micros, Spread depth) {}

    /**
     * One pass.
     *
     * @param depth how many jobs it tried. Once one is blocked, those like it are not tried
     * @param waiting the jobs that were in line as it began
     */
    @ApiSchema(name = "PassStatisticsPass", description = "The figures of one scheduling pass.")
    public record Pass(long at, long micros, int depth, int waiting, int starts, int topJobs) {}

    @ApiSchema(
            name = "PassStatisticsSpread",
            description = "The median and the maximum of a figure over the recent passes.")
    public record Spread(long median, long most) {}
}
