package org.partita.server.state.record;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/**
 * The accounting records of one change. They are committed together with it, and so are written exactly once.
 *
 * @param lines the lines for the accounting log, without their timestamp
 */
public record AccountingRecords(
        List<UsageInterval> intervals, @Nullable EndedRun ended, List<String> lines) {
    public static final AccountingRecords NONE = new AccountingRecords(List.of(), null, List.of());

    /**
     * Derives the records by comparing a change with the state before it is applied.
     *
     * @param requeuedOutcome how the run ended, if the change requeues its job
     */
    public static AccountingRecords of(
            ClusterState state, Change change, @Nullable JobOutcome requeuedOutcome, String actor, long now) {
        if (change instanceof Change.PutReservation put) {
            Reservation before = state.reservations().find(put.number()).orElse(null);
            return new AccountingRecords(
                    List.of(),
                    null,
                    ReservationAccountingLines.of(state.server().name(), before, put.reservation(), actor));
        }
        if (!(change instanceof Change.PutJob put)) {
            return NONE;
        }
        Job after = put.job();
        Job before = state.job(after.id()).orElse(null);
        String partition = state.queue(after.queue()).map(Queue::partition).orElse(Partition.DEFAULT);
        EndedRun ended = before != null
                        && before.activeRun().isPresent()
                        && after.activeRun().isEmpty()
                ? new EndedRun(
                        before,
                        partition,
                        requeuedOutcome == null ? ownOutcome(after) : requeuedOutcome,
                        after.isPending(),
                        after.comment())
                : null;
        List<UsageInterval> intervals = intervals(
                state,
                before,
                after,
                partition,
                ended == null ? now : ended.outcome().finishedAt());
        return new AccountingRecords(
                ended == null
                        ? intervals
                        : Stream.concat(intervals.stream(), UsageInterval.computedInWaits(state, ended).stream())
                                .toList(),
                ended,
                new JobAccountingLines(state.server().name(), before, after).lines(ended));
    }

    private static List<UsageInterval> intervals(
            ClusterState state, @Nullable Job before, Job after, String partition, long at) {
        if (UsageInterval.currentWaitStart(before).equals(UsageInterval.currentWaitStart(after))) {
            return before == null ? List.of() : lessFrozenTime(state, before, after, partition);
        }
        List<UsageInterval> intervals =
                new ArrayList<>(before == null ? List.of() : UsageInterval.of(state, before, partition, at, at));
        intervals.addAll(UsageInterval.of(state, after, partition, at, null));
        return intervals;
    }

    /** Frozen time is known only afterwards. It comes off the end of the last running stretches, and a job that runs begins new ones. */
    private static List<UsageInterval> lessFrozenTime(ClusterState state, Job before, Job after, String partition) {
        Run earlier = before.activeRun().orElse(null);
        Run run = after.activeRun().orElse(null);
        Run.Freeze freeze = run == null ? null : run.freeze();
        if (earlier == null
                || run == null
                || freeze == null
                || freeze.equals(earlier.freeze())
                || run.pausedSeconds() == earlier.pausedSeconds()) {
            return List.of();
        }
        long frozenAt = run.runningUntil(freeze.asOf()) - (run.pausedSeconds() - earlier.pausedSeconds());
        List<UsageInterval> intervals = new ArrayList<>(UsageInterval.lastRunning(state, before, partition, frozenAt));
        if (!run.isSuspended()) {
            intervals.addAll(UsageInterval.of(state, after, partition, freeze.asOf(), null));
        }
        return intervals;
    }

    private static JobOutcome ownOutcome(Job job) {
        return job.state() instanceof JobState.AwaitingChildren awaitingChildren
                ? awaitingChildren.own()
                : job.outcome().orElseThrow();
    }
}
