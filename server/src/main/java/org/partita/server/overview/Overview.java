package org.partita.server.overview;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;
import org.partita.core.state.Tally;

/**
 * The cluster at a glance. A site may show it to anyone, so it holds no job, user or comment.
 *
 * @param at seconds since 1970
 * @param partitions those that have nodes or queues
 * @param queues without those of reservations
 */
@ApiSchema(
        name = "Overview",
        description = "The cluster at a glance. A site may show it to anyone, so it holds no job, user or comment.")
public record Overview(
        String server,
        long at,
        JobCounts jobs,
        List<PartitionSummary> partitions,
        List<SchedulerSummary> schedulers,
        List<QueueSummary> queues,
        List<Loan> loans) {
    @ApiSchema(
            name = "OverviewJobCounts",
            description = "The number of jobs in each state. An array counts once, and its running subjobs as well.")
    public record JobCounts(int running, int suspended, int queued, int held) {
        static JobCounts of(Tally tally) {
            return new JobCounts(
                    tally.inState('R') + tally.inState('E'),
                    tally.inState('S'),
                    tally.queued(),
                    tally.pending() - tally.queued());
        }
    }

    /**
     * One partition.
     *
     * @param cpusOut those that are not in use, on nodes that are down or offline
     * @param nodeCounts by state
     * @param nodes if there are too many, those that are down or offline come before others are left out
     */
    @ApiSchema(name = "OverviewPartitionSummary", description = "A partition's scheduler, jobs, CPUs and nodes.")
    public record PartitionSummary(
            String name,
            @Nullable String scheduler,
            JobCounts jobs,
            long cpus,
            long cpusUsed,
            long cpusOut,
            Map<NodeState, Long> nodeCounts,
            List<NodeSummary> nodes) {}

    @ApiSchema(name = "OverviewNodeSummary", description = "A node's state, and the use of its CPUs.")
    public record NodeSummary(String name, NodeState state, long cpus, long cpusUsed) {}

    @ApiSchema(name = "OverviewNodeState", description = "The state of a node: the first of these that is true of it.")
    public enum NodeState {
        DOWN,
        OFFLINE,
        ASLEEP,
        LENT,
        RESERVED,
        BUSY,
        IDLE;

        boolean isInService() {
            return this != DOWN && this != OFFLINE;
        }
    }

    @ApiSchema(
            name = "OverviewSchedulerSummary",
            description = "A scheduler's state, its partitions and the duration of its last pass.")
    public record SchedulerSummary(
            String name,
            SchedulerState state,
            List<String> partitions,
            @Nullable Long lastPassMicros) {}

    @ApiSchema(name = "OverviewSchedulerState", description = "Whether a scheduler is scheduling, paused or down.")
    public enum SchedulerState {
        SCHEDULING,
        PAUSED,
        DOWN
    }

    /**
     * One queue.
     *
     * @param partition absent for a routing queue
     */
    @ApiSchema(name = "OverviewQueueSummary", description = "A queue's jobs, and when a small job would start in it.")
    public record QueueSummary(String name, @Nullable String partition, JobCounts jobs, Slot slot) {}

    /**
     * When a small job would start if it were submitted now.
     *
     * @param cpus what that job asks for, with its walltime in seconds
     * @param startsAt seconds since 1970
     * @param whyNone why there is no such time
     */
    @ApiSchema(name = "OverviewSlot", description = "When a small job would start if it were submitted now.")
    public record Slot(
            @Nullable Long cpus,
            @Nullable Long walltime,
            @Nullable Long startsAt,
            @Nullable String whyNone) {
        static Slot none(String why) {
            return new Slot(null, null, null, why);
        }
    }

    @ApiSchema(name = "OverviewLoan", description = "What one partition's jobs hold on another's nodes.")
    public record Loan(String lender, String borrower, long jobs, long cpus) {}
}
