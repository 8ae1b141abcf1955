package org.partita.server.job.command;

import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Ends a job's run and requeues it, for qrerun.
 *
 * @param force whether to requeue it without waiting for its mom, even if it is not rerunnable
 */
public record RerunJob(boolean force) implements RunningJobOperation {
    @Override
    public Role neededRole() {
        return Role.OPERATOR;
    }

    @Override
    public void applyToRun(Transaction transaction, AuthenticatedCaller caller, Job job, Run run) {
        boolean stuck = force && job.state() instanceof JobState.Exiting exiting && exiting.requeue();
        if (!(job.state() instanceof JobState.Running) && !stuck) {
            throw ErrorCode.BAD_STATE.refusal();
        }
        if (job.spec().isInteractive()) {
            throw ErrorCode.NOT_RERUNNABLE.because("it is interactive");
        } else if (force) {
            RunCompletion.requeueNow(transaction, job, "requeued by " + caller.text(), caller.actor());
        } else if (job.spec().rerunnable()) {
            JobState exiting = new JobState.Exiting(run, caller.text(), true);
            transaction.put(
                    job.withState(exiting, transaction.now()).withComment(null), ChangeAction.STOPPING, caller.actor());
        } else {
            throw ErrorCode.NOT_RERUNNABLE.refusal();
        }
    }
}
