package org.partita.server.node.command;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.state.Actor;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Reconciles a state restored from a backup with what may have happened since, so that no job runs twice unless someone
 * asks for that.
 */
public final class RestoreRecovery {

    /**
     * This prefix and the backup's time replace a mom's stored incarnation, which then differs from that of any real
     * mom.
     */
    private static final String BACKUP_INCARNATION_PREFIX = "backup of ";

    private RestoreRecovery() {}

    /**
     * Marks the moms of all active runs as not heard from since the backup. If a mom does not know one of these runs,
     * the run has ended there and must not be sent again.
     */
    public static StateCommand<Integer> markRunsUnconfirmed(long backupTime) {
        return transaction -> {
            List<String> moms = transaction.state().activeJobs().stream()
                    .flatMap(job -> job.activeRun().orElseThrow().placement().moms().stream())
                    .distinct()
                    .toList();
            for (String mom : moms) {
                Node node = transaction.state().node(mom).orElse(null);
                if (node != null
                        && node.hardware() != null
                        && backupTime(node.hardware()).isEmpty()) {
                    NodeHardware marked = node.hardware().withIncarnation(BACKUP_INCARNATION_PREFIX + backupTime);
                    transaction.put(node.connected(marked, transaction.now()), ChangeAction.CHANGED, Actor.SERVER);
                }
            }
            return new MarkNodesDown(moms).decide(transaction);
        };
    }

    /**
     * Puts a restore hold on those of the jobs that are pending. A running job with an operator hold gets it too, so
     * that releasing all jobs leaves the operator hold in place.
     */
    public static StateCommand<Integer> holdJobs(List<Long> ids, long backupTime) {
        return transaction -> {
            List<Job> waiting = ids.stream()
                    .flatMap(id -> transaction.state().job(id).stream())
                    .filter(job -> (job.isPending() || job.holds().has(Holds.OPERATOR))
                            && !job.holds().has(Holds.RESTORE))
                    .toList();
            String comment = "held because it may have run since the backup of " + Instant.ofEpochSecond(backupTime);
            waiting.forEach(job -> transaction.put(
                    withRestoreHold(job, transaction).withComment(job.isPending() ? comment : job.comment()),
                    ChangeAction.HELD,
                    Actor.SERVER));
            return waiting.size();
        };
    }

    /** Ends a run that its mom has lost. If the node has not connected since a restore, the run may have ended unseen. */
    static void endLostRun(Transaction transaction, Job job, @Nullable NodeHardware hardware, String cause) {
        Optional<Long> takenAt = Optional.ofNullable(hardware).flatMap(RestoreRecovery::backupTime);
        if (takenAt.isPresent()) {
            endRunWithUnknownResult(transaction, job, takenAt.get());
        } else {
            RunCompletion.endLostRun(transaction, job, cause);
        }
    }

    /** Returns the time of the backup, if the node has not connected since the restore. */
    private static Optional<Long> backupTime(NodeHardware hardware) {
        return Optional.of(hardware.life())
                .filter(incarnation -> incarnation.startsWith(BACKUP_INCARNATION_PREFIX))
                .map(incarnation -> Long.parseLong(incarnation.substring(BACKUP_INCARNATION_PREFIX.length())));
    }

    /** Ends a run whose result is unknown. It is charged up to the time of the backup. */
    private static void endRunWithUnknownResult(Transaction transaction, Job job, long backupTime) {
        RunCompletion.endLostRun(
                transaction,
                job.spec().rerunnable() ? withRestoreHold(job, transaction) : job,
                backupTime,
                "its run ended after the backup of " + Instant.ofEpochSecond(backupTime) + ", with an unknown result");
    }

    private static Job withRestoreHold(Job job, Transaction transaction) {
        return job.withHolds(job.holds().plus(Holds.RESTORE), transaction.now());
    }
}
