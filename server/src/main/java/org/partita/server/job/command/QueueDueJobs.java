package org.partita.server.job.command;

import java.util.List;
import org.partita.core.job.Job;
import org.partita.core.state.Actor;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Queues a batch of the jobs whose Execution_Time has come or whose retry back-off is over, and replies whether there
 * may be more.
 */
public record QueueDueJobs() implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        List<Job> due = transaction
                .state()
                .jobsDue(transaction.now())
                .limit(JobControl.MAX_BATCH_JOBS)
                .toList();
        due.forEach(job -> transaction.put(
                job.withPendingState(transaction.now())
                        .withFailedStarts(job.failedStarts().expireBackoff(transaction.now())),
                ChangeAction.BECAME_DUE,
                Actor.SERVER));
        return due.size() == JobControl.MAX_BATCH_JOBS;
    }
}
