package org.partita.server.tree.wait;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.state.Actor;
import org.partita.core.state.BudgetLedger;
import org.partita.core.state.Change;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.WaitBudgetClaims;
import org.partita.server.job.status.JobComments;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;

/**
 * Decides when a waiting job's walltime keeps counting. It counts while nothing that the job waits for is running or
 * free to start, or while a budget cannot pay for the wait.
 */
public final class WaitWalltimeClocks implements WriterObserver {
    /**
     * A rate limit. A scan may read every job that a waiting job needs, so the next scan is delayed by one second for
     * each this many jobs.
     */
    private static final int JOBS_SCANNED_PER_SECOND = 20_000;

    private final Writer writer;
    private final WaitRegistry waitRegistry;
    private final JobComments comments;
    private long ticksToSkip;

    public WaitWalltimeClocks(Writer writer, WaitRegistry waitRegistry, JobComments comments) {
        this.writer = writer;
        this.waitRegistry = waitRegistry;
        this.comments = comments;
    }

    /** Call this once a second. */
    public void tick() {
        if (ticksToSkip > 0) {
            ticksToSkip--;
        } else if (!writer.view().childIndex().waitingJobs().isEmpty()) {
            writer.execute(transaction -> {
                long seen = updateClocks(
                        transaction,
                        List.copyOf(transaction.state().childIndex().waitingJobs()));
                ticksToSkip = seen / JOBS_SCANNED_PER_SECOND;
                return true;
            });
        }
    }

    /** A wait is checked when it begins; otherwise a wait shorter than one tick would never count. */
    @Override
    public void onDecided(Transaction transaction) {
        if (!transaction.state().childIndex().waitingJobs().isEmpty()) {
            updateClocks(
                    transaction,
                    transaction.entries().stream()
                            .filter(entry -> entry.action() == ChangeAction.SUSPENDED)
                            .flatMap(entry -> entry.change() instanceof Change.PutJob put
                                    ? transaction.state().job(put.id()).stream()
                                    : Stream.empty())
                            .filter(job -> job.waitPhase() != Run.WaitPhase.NONE)
                            .distinct()
                            .toList());
        }
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {}

    @Override
    public void onReloaded() {
        ticksToSkip = 0;
    }

    /** Returns how many jobs it examined. */
    private long updateClocks(Transaction transaction, List<Job> jobs) {
        WaitBudgetClaims.update(transaction, jobs);
        BudgetLedger budgetLedger = transaction.state().budgets();
        WaitProgressCheck progress = new WaitProgressCheck(
                new WaitForGraph(transaction.state(), waitRegistry), job -> comments.reason(transaction.state(), job));
        // Children are checked first, so that their parents find the answer in the cache.
        jobs.stream()
                .flatMap(job -> transaction.state().job(job.id()).stream())
                .sorted(Comparator.comparingInt(Job::depth).reversed())
                .filter(job -> job.waitPhase() == Run.WaitPhase.WAITING)
                .filter(job -> (progress.canProgress(job)
                                && budgetLedger
                                        .accountExhaustedByWait(job, transaction.now())
                                        .isEmpty())
                        == job.activeRun().orElseThrow().countsWalltimeWhileWaiting())
                .limit(JobControl.MAX_BATCH_JOBS)
                .toList()
                .forEach(job -> {
                    Run run = job.activeRun().orElseThrow();
                    transaction.put(
                            job.withRun(run.withWalltimeCounting(!run.countsWalltimeWhileWaiting(), transaction.now())),
                            ChangeAction.ADVANCED,
                            Actor.SERVER);
                });
        return progress.jobsSeen();
    }
}
