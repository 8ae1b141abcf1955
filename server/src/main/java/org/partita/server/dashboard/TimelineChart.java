package org.partita.server.dashboard;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The dashboard's chart of what occupies a scheduler's nodes, now and as planned. Times are in seconds since 1970.
 *
 * @param nodes the nodes of the scheduler's partitions, or the first of them if there are too many
 * @param stays the bars of the chart
 * @param unplaced the number of top jobs that have no start time, because they wait for jobs without a walltime
 * @param cut whether nodes or bars were left out because there were too many
 */
@ApiSchema(
        name = "Timeline",
        description = "What holds a scheduler's nodes, now and as planned. Times are in seconds since 1970.")
public record TimelineChart(long at, long until, List<NodeRow> nodes, List<Bar> stays, int unplaced, boolean cut) {
    @ApiSchema(name = "TimelineNode", description = "One node of a timeline.")
    public record NodeRow(String name, long cpus, boolean inService) {}

    /**
     * A job, or one occurrence of a reservation.
     *
     * @param id absent, as are the name and user, if the caller may not see the job or reservation
     * @param end absent for a job without a walltime
     * @param cpus the CPUs used on each node
     */
    @ApiSchema(
            name = "TimelineSpan",
            description = "The time that a job, or one occurrence of a reservation, holds nodes.")
    public record Bar(
            BarKind kind,
            @Nullable String id,
            @Nullable String name,
            @Nullable String user,
            long start,
            @Nullable Long end,
            Map<String, Long> cpus) {}

    @ApiSchema(
            name = "TimelineSpanKind",
            description =
                    "What holds the nodes. A guest is another partition's job. The jobs of a reservation are within its span, and have none of their own.")
    public enum BarKind {
        RUNNING,
        GUEST,
        TOP_JOB,
        RESERVATION
    }
}
