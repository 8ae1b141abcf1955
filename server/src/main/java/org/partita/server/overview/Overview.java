package org.partita.server.overview;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.state.Tally;

/**
 * The cluster at a glance. A site may show it to anyone, so it holds no job, user or comment.
 *
 * @param at seconds since 1970
 * @param partitions those that have nodes or queues
 * @param queues without those of reservations
 */
public record Overview(
        String server,
        long at,
        JobCounts jobs,
        List<PartitionSummary> partitions,
        List<SchedulerSummary> schedulers,
        List<QueueSummary> queues,
        List<Loan> loans) {
    /** An array counts once, and its running subjobs as well. */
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
    public record PartitionSummary(
            String name,
            @Nullable String scheduler,
            JobCounts jobs,
            long cpus,
            long cpusUsed,
            long cpusOut,
            Map<NodeState, Long> nodeCounts,
            List<NodeSummary> nodes) {}

    public record NodeSummary(String name, NodeState state, long cpus, long cpusUsed) {}

    /** The first of these that is true of a node. */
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

    public record SchedulerSummary(
            String name,
            SchedulerState state,
            List<String> partitions,
            @Nullable Long lastPassMicros) {}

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
    public record QueueSummary(String name, @Nullable String partition, JobCounts jobs, Slot slot) {}

    /**
     * When a small job would start if it were submitted now.
     *
     * @param cpus what that job asks for, with its walltime in seconds
     * @param startsAt seconds since 1970
     * @param whyNone why there is no such time
     */
    public record Slot(
            @Nullable Long cpus,
            @Nullable Long walltime,
            @Nullable Long startsAt,
            @Nullable String whyNone) {
        static Slot none(String why) {
            return new Slot(null, null, null, why);
        }
    }

    /** What one partition's jobs hold on another's nodes. */
    public record Loan(String lender, String borrower, long jobs, long cpus) {}
}
