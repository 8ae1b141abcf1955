package org.partita.core.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a user's similar jobs have used, and what to ask for.
 *
 * @param succeeded how many jobs the spreads come from
 * @param killed how many others were killed at a limit
 * @param suggested values for -l, for the job as a whole
 */
public record Estimate(String name, int succeeded, int killed, Map<String, String> suggested, List<Use> resources) {
    /**
     * One of walltime, cput and mem.
     *
     * @param requested by the latest job
     * @param killed how many jobs were killed at their limit on it
     * @param used absent if no job succeeded
     */
    public record Use(
            String resource,
            @Nullable String requested,
            int killed,
            @Nullable Spread used) {}

    /** Durations or sizes, as PBS prints them. */
    public record Spread(String least, String median, String p90, String most) {}
}
