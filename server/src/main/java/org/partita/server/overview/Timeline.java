package org.partita.server.overview;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * What holds a scheduler's nodes, now and as planned. Times are in seconds since 1970.
 *
 * @param nodes those of its partitions, or the first of them
 * @param unplaced the top jobs that have no start time, since they wait for jobs without a walltime
 * @param cut whether nodes or stays were left out for their number
 */
@ApiSchema(
        name = "Timeline",
        description = "What holds a scheduler's nodes, now and as planned. Times are in seconds since 1970.")
public record Timeline(long at, long until, List<Lane> nodes, List<Stay> stays, int unplaced, boolean cut) {
    @ApiSchema(name = "TimelineNode", description = "One node of a timeline.")
    public record Lane(String name, long cpus, boolean inService) {}

    /**
     * A job, or one occurrence of a reservation.
     *
     * @param id absent, with its name and user, if the caller may not see the job or reservation
     * @param end absent for a job without a walltime
     * @param cpus by node
     */
    @ApiSchema(
            name = "TimelineSpan",
            description = "The time that a job, or one occurrence of a reservation, holds nodes.")
    public record Stay(
            StayKind kind,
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
    public enum StayKind {
        RUNNING,
        GUEST,
        TOP_JOB,
        RESERVATION
    }
}
