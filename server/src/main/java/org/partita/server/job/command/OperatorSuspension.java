package org.partita.server.job.command;

import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/** Suspends or resumes a job at an operator's request. No scheduler resumes a job that an operator has suspended. */
public enum OperatorSuspension implements RunningJobOperation {
    SUSPEND,
    /** Allows the job to resume. It stays suspended until its scheduler finds room for it. */
    RESUME;

    @Override
    public Role neededRole() {
        return Role.OPERATOR;
    }

    @Override
    public void applyToRun(Transaction transaction, AuthenticatedCaller caller, Job job, Run run) {
        if (!(job.state() instanceof JobState.Running) || (this == RESUME && !job.isSuspended())) {
            throw ErrorCode.BAD_STATE.refusal();
        }

        if (!run.placement().lenders().isEmpty()) {
            throw ErrorCode.BAD_STATE.because("a job on borrowed nodes cannot be suspended");
        }
        Run paused = run.isSuspended()
                ? run
                : run.suspended(transaction.now(), transaction.state().server().keptOnSuspend(run));
        transaction.put(
                job.withState(
                                new JobState.Running(paused.withPinned(this == SUSPEND, transaction.now())),
                                transaction.now())
                        .withComment(this == SUSPEND ? "was suspended by " + caller.text() : null),
                this == SUSPEND ? ChangeAction.SUSPENDED : ChangeAction.RELEASED,
                caller.actor());
    }
}
