package org.partita.core.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * What a user's similar jobs have used, and what to ask for.
 *
 * @param succeeded how many jobs the spreads come from
 * @param killed how many others were killed at a limit
 * @param suggested values for -l, for the job as a whole
 */
@ApiSchema(name = "Estimate", description = "What a user's similar jobs have used, and what to ask for.")
public record Estimate(String name, int succeeded, int killed, Map<String, String> suggested, List<Use> resources) {
    /**
     * One of walltime, cput and mem.
     *
     * @param requested by the latest job
     * @param killed how many jobs were killed at their limit on it
     * @param used absent if no job succeeded
     */
    @ApiSchema(name = "EstimateUse", description = "What similar jobs requested and used of walltime, cput or mem.")
    public record Use(
            String resource,
            @Nullable String requested,
            int killed,
            @Nullable Spread used) {}

    @ApiSchema(
            name = "EstimateSpread",
            description = "The distribution of a resource's use, in durations or sizes as PBS prints them.")
    public record Spread(String least, String median, String p90, String most) {}
}
