package org.partita.server.accounting.record;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.Run;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeEntry;

/** Derives the accounting records of a change: usage intervals, the run that it ends, and lines of the accounting log. */
public final class AccountingRecords {
    /** A line of the accounting log, without its timestamp. */
    public record LogLine(String text) {}

    private AccountingRecords() {}

    public static List<Record> of(ClusterState state, ChangeEntry entry) {
        List<Record> records = new ArrayList<>();

        if (entry.change() instanceof Change.PutReservation put) {
            Reservation before = state.reservations().find(put.number()).orElse(null);
            ReservationAccountingLines.of(state.server().name(), before, put.reservation(), entry.actor())
                    .forEach(line -> records.add(new LogLine(line)));
        } else if (entry.change() instanceof Change.PutJob put) {
            Job after = put.job();
            Job before = state.job(after.id()).orElse(null);
            String partition = state.queue(after.queue()).map(Queue::partition).orElse(Partition.DEFAULT);
            JobOutcome outcome = entry.endedRun();
            records.addAll(
                    intervals(state, before, after, partition, outcome == null ? entry.at() : outcome.finishedAt()));
            EndedRun ended = null;
            if (before != null && outcome != null) {
                ended = new EndedRun(before, partition, outcome, after.isPending(), after.comment());
                records.addAll(UsageInterval.computedInWaits(state, ended));
                records.add(ended);
            }
            new JobAccountingLines(state.server().name(), before, after)
                    .lines(ended)
                    .forEach(line -> records.add(new LogLine(line)));
        }
        return records;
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
}
