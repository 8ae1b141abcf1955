package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.explain.PassStatistics;
import org.partita.core.json.ApiSchema;

/**
 * The policy that one scheduler follows, and the statistics of its passes.
 *
 * @param settings each policy attribute that has a value, followed by the queues' own values
 * @param noPasses why the statistics are absent
 */
@ApiSchema(name = "PolicyReport", description = "The policy that one scheduler follows, and how its passes have gone.")
public record PolicyReport(
        String scheduler,
        List<String> partitions,
        boolean scheduling,
        @Nullable String comment,
        List<Setting> settings,
        @Nullable PassStatistics passes,
        @Nullable String noPasses) {

    /** The source of a value that nobody set. */
    public static final String DEFAULT = "default";

    /**
     * One effective setting.
     *
     * @param source where it was set: sched, server, queue NAME or default
     */
    @ApiSchema(
            name = "PolicyReportSetting",
            description = "One setting of a scheduler's policy, with its value and where that comes from.")
    public record Setting(String name, String value, String source) {}
}
