package org.partita.server.dashboard;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;
import org.partita.core.state.JobTotals;

/**
 * A summary of the cluster. A site may show it to anyone, so it names no job or user and has no comments.
 *
 * @param at seconds since 1970
 * @param partitions the partitions that have nodes or queues
 * @param queues all queues except those of reservations
 */
@ApiSchema(
        name = "Overview",
        description = "The cluster at a glance. A site may show it to anyone, so it holds no job, user or comment.")
public record ClusterOverview(
        String server,
        long at,
        JobCounts jobs,
        List<PartitionSummary> partitions,
        List<SchedulerSummary> schedulers,
        List<QueueSummary> queues,
        List<LoanSummary> loans) {
    @ApiSchema(
            name = "OverviewJobCounts",
            description = "The number of jobs in each state. An array counts once, and its running subjobs as well.")
    public record JobCounts(int running, int suspended, int queued, int held) {
        static JobCounts of(JobTotals totals) {
            int running = totals.inState('R') + totals.inState('E');
            return new JobCounts(running, totals.inState('S'), totals.queued(), totals.pending() - totals.queued());
        }
    }

    /**
     * One partition.
     *
     * @param cpusOut the unused CPUs on nodes that are down or offline
     * @param nodeCounts the number of nodes in each state
     * @param nodes the nodes; if the list is truncated, those that are down or offline are kept first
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
    public record QueueSummary(String name, @Nullable String partition, JobCounts jobs, SmallJobStart slot) {}

    /**
     * When a small job would start if it were submitted now.
     *
     * @param cpus the CPUs that the job requests
     * @param walltime the job's walltime in seconds
     * @param startsAt seconds since 1970
     * @param whyNone why there is no start time
     */
    @ApiSchema(name = "OverviewSlot", description = "When a small job would start if it were submitted now.")
    public record SmallJobStart(
            @Nullable Long cpus,
            @Nullable Long walltime,
            @Nullable Long startsAt,
            @Nullable String whyNone) {
        static SmallJobStart none(String why) {
            return new SmallJobStart(null, null, null, why);
        }
    }

    @ApiSchema(name = "OverviewLoan", description = "What one partition's jobs hold on another's nodes.")
    public record LoanSummary(String lender, String borrower, long jobs, long cpus) {}
}
