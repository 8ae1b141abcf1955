package org.partita.core.explain;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Reason;
import org.partita.core.json.ApiSchema;

/**
 * A scheduler's answer to "why does this job wait?".
 *
 * @param reason absent if the job can start now
 * @param position the job's rank among those that wait for this scheduler, from 1
 * @param terms the sort keys that gave it that rank, the most decisive first
 * @param nodes the partition's nodes, grouped by what keeps each from taking the job's hardest chunk now; each node is
 *     counted once
 * @param topJobs the top jobs that it would delay
 * @param borrowing absent unless its partition borrows nodes
 * @param advice changes to the job, each of which would let it start sooner
 */
@ApiSchema(
        name = "Forecast",
        description = "A scheduler's explanation of why a job waits, and of when it should start.")
public record JobForecast(
        @Nullable Reason reason,
        int position,
        int waiting,
        boolean isTopJob,
        List<SortTerm> terms,
        List<NodeCount> nodes,
        List<Long> topJobs,
        @Nullable Borrowing borrowing,
        StartEstimate start,
        List<Advice> advice) {
    @ApiSchema(
            name = "ForecastTerm",
            description = "One term that the order of jobs depends on, and the job's value of it.")
    public record SortTerm(String name, String value) {}

    /**
     * The number of nodes that have the same verdict.
     *
     * @param resource the resource that they lack, for the verdicts that name one
     */
    @ApiSchema(name = "ForecastNodeCount", description = "How many nodes have the same verdict for the job.")
    public record NodeCount(NodeVerdict verdict, @Nullable String resource, int count) {}

    /**
     * Whether the job could borrow nodes from other partitions.
     *
     * @param barred why this job may not borrow
     * @param onOffer how many nodes other partitions offer now
     */
    @ApiSchema(name = "ForecastBorrowing", description = "Whether the job could borrow nodes from other partitions.")
    public record Borrowing(@Nullable Reason barred, int onOffer) {}

    @ApiSchema(name = "ForecastVerdict", description = "What a node could do for the job now.")
    public enum NodeVerdict {
        /** The node is tied to another queue, or the job's queue has nodes of its own. */
        OTHER_QUEUE,
        /** The node's access lists do not admit the job. */
        NO_ACCESS,
        /** The node would lack the resource even if it were idle. */
        LACKS,
        /** The node is down or offline. */
        UNAVAILABLE,
        /** The job failed to start on the node, and avoids it for a while. */
        FAILED_TO_START,
        /** The node is powered off, and is powered on when a job's turn comes. */
        ASLEEP,
        /** Running jobs hold too much of the resource. */
        BUSY,
        /** The job, or one that runs there, will not share. */
        EXCLUSIVE,
        /** A top job needs the node before this job would end. */
        BOOKED,
        FREE
    }

    /**
     * When the job should start if the jobs ahead of it use all of their walltimes and no others arrive.
     *
     * @param at seconds since 1970; absent if unknown
     * @param rough whether too many jobs are ahead to plan each one, so that the estimate rests on their total
     * @param jobsWithoutWalltime some of the jobs whose unknown end times the estimate depends on
     * @param whyUnknown any other reason why there is no estimate
     */
    @ApiSchema(
            name = "ForecastEstimate",
            description =
                    "When the job should start if the jobs ahead of it use all of their walltimes and no others arrive.")
    public record StartEstimate(
            @Nullable Long at,
            boolean rough,
            List<Long> jobsWithoutWalltime,
            @Nullable String whyUnknown) {}

    /**
     * One suggested change to the job.
     *
     * @param startsAt when the changed job would start; absent if that is unknown
     */
    @ApiSchema(
            name = "ForecastAdvice",
            description = "A change to the job's request, and when the job would start with it.")
    public record Advice(String change, @Nullable Long startsAt) {}
}
