package org.partita.core.explain;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Reason;
import org.partita.core.json.ApiSchema;

/**
 * A scheduler's answer to "why does this job wait?".
 *
 * @param reason absent if the job can start now
 * @param position its place among the jobs that wait for this scheduler, from 1
 * @param terms what put it there, the most decisive first
 * @param nodes the partition's nodes by what keeps each from taking the job's hardest chunk now; each is counted once
 * @param topJobs the top jobs that it would delay
 * @param borrowing absent unless its partition borrows
 * @param advice changes to the job, each of which would let it start sooner
 */
@ApiSchema(
        name = "Forecast",
        description = "A scheduler's explanation of why a job waits, and of when it should start.")
public record Forecast(
        @Nullable Reason reason,
        int position,
        int waiting,
        boolean isTopJob,
        List<Term> terms,
        List<NodeCount> nodes,
        List<Long> topJobs,
        @Nullable Borrowing borrowing,
        Estimate start,
        List<Advice> advice) {
    @ApiSchema(
            name = "ForecastTerm",
            description = "One term that the order of jobs depends on, and the job's value of it.")
    public record Term(String name, String value) {}

    /**
     * Some nodes that fail alike.
     *
     * @param resource the one that they lack, for the verdicts that name one
     */
    @ApiSchema(name = "ForecastNodeCount", description = "How many nodes have the same verdict for the job.")
    public record NodeCount(Verdict verdict, @Nullable String resource, int count) {}

    /**
     * What other partitions could do for it.
     *
     * @param barred why this job may not borrow
     * @param onOffer how many of their nodes they lend now
     */
    @ApiSchema(name = "ForecastBorrowing", description = "Whether the job could borrow nodes from other partitions.")
    public record Borrowing(@Nullable Reason barred, int onOffer) {}

    @ApiSchema(name = "ForecastVerdict", description = "What a node could do for the job now.")
    public enum Verdict {
        /** It is tied to another queue, or the job's queue has nodes of its own. */
        OTHER_QUEUE,
        /** Its access lists do not let the job in. */
        NO_ACCESS,
        /** It would lack the resource even if idle. */
        LACKS,
        /** It is down or offline. */
        UNAVAILABLE,
        /** The job could not start there, and keeps away for a while. */
        FAILED_TO_START,
        /** It saves power, and is woken for a job whose turn has come. */
        ASLEEP,
        /** Running jobs hold too much of the resource. */
        BUSY,
        /** The job, or one that runs there, will not share. */
        EXCLUSIVE,
        /** A top job needs it before this job would end. */
        BOOKED,
        FREE
    }

    /**
     * When it should start if the jobs ahead of it use all of their walltimes and no others arrive.
     *
     * @param at seconds since 1970; absent if unknown
     * @param rough whether too many jobs are ahead to plan each, so that it rests on their sum
     * @param jobsWithoutWalltime some of the jobs on whose unknown ends it rests
     * @param whyUnknown any other cause of there being no time
     */
    @ApiSchema(
            name = "ForecastEstimate",
            description =
                    "When the job should start if the jobs ahead of it use all of their walltimes and no others arrive.")
    public record Estimate(
            @Nullable Long at,
            boolean rough,
            List<Long> jobsWithoutWalltime,
            @Nullable String whyUnknown) {}

    /**
     * One change.
     *
     * @param startsAt when the changed job would start; absent if that is unknown
     */
    @ApiSchema(
            name = "ForecastAdvice",
            description = "A change to the job's request, and when the job would start with it.")
    public record Advice(String change, @Nullable Long startsAt) {}
}
