package org.partita.core.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The resources that a user's similar jobs have used, and a suggested request.
 *
 * @param succeeded how many successful jobs the distributions come from
 * @param killed how many other jobs were killed at a limit
 * @param suggested values for -l, for the job as a whole
 */
@ApiSchema(name = "Estimate", description = "What a user's similar jobs have used, and what to ask for.")
public record ResourceEstimate(
        String name, int succeeded, int killed, Map<String, String> suggested, List<ResourceHistory> resources) {
    /**
     * The past use of one resource: walltime, cput or mem.
     *
     * @param requested what the latest job requested
     * @param killed how many jobs were killed at their limit on this resource
     * @param used absent if no job succeeded
     */
    @ApiSchema(name = "EstimateUse", description = "What similar jobs requested and used of walltime, cput or mem.")
    public record ResourceHistory(
            String resource,
            @Nullable String requested,
            int killed,
            @Nullable Distribution used) {}

    @ApiSchema(
            name = "EstimateSpread",
            description = "The distribution of a resource's use, in durations or sizes as PBS prints them.")
    public record Distribution(String least, String median, String p90, String most) {}
}
