package org.partita.server.job.command;

import java.util.List;
import java.util.Optional;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Moves a pending job to another queue, by default the server's default queue. That queue admits it like a new job and
 * applies its own defaults.
 */
public record MoveJob(String queue) implements JobControl.CustomOperation {
    @Override
    public void apply(Transaction transaction, AuthenticatedCaller caller, Job job) {
        Job moved = transaction.state().whatIf(List.of(new Change.RemoveJob(job.id())), () -> dryRun(transaction, job));
        transaction.heapQuota().requireRoom(moved);
        transaction.put(moved, ChangeAction.MOVED, caller.actor());
    }

    /**
     * Returns the job as it would be in the new queue. The state must not contain the job, or limits would count it
     * twice.
     */
    Job dryRun(Transaction transaction, Job job) {
        if (!job.isPending() || (job.isArray() && job.hasStarted())) {
            throw ErrorCode.BAD_STATE.refusal();
        }
        return QueueAdmission.of(transaction.state(), job, transaction.now())
                .admit(Optional.of(queue).filter(named -> !named.isEmpty()))
                .withComment(null);
    }
}
