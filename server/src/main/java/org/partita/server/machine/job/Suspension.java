package org.partita.server.machine.job;

import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Step;

/** An operator's suspension of a job, which no scheduler ends. */
public enum Suspension implements OnRun {
    BEGIN,
    /** The job stays suspended until its scheduler finds room for it. */
    END;

    @Override
    public Role neededRole() {
        return Role.OPERATOR;
    }

    @Override
    public void applyToRun(Step step, Caller caller, Job job, Run run) {
        if (!(job.state() instanceof JobState.Running) || (this == END && !job.isSuspended())) {
            throw ErrorCode.BAD_STATE.refusal();
        }

        if (!run.placement().lenders().isEmpty()) {
            throw ErrorCode.BAD_STATE.because("a job on borrowed nodes cannot be suspended");
        }
        Run paused = run.isSuspended()
                ? run
                : run.suspended(step.now(), step.state().server().keptOnSuspend(run));
        step.put(
                job.in(new JobState.Running(paused.pinned(this == BEGIN, step.now())), step.now())
                        .withComment(this == BEGIN ? "was suspended by " + caller.text() : null),
                this == BEGIN ? Action.SUSPENDED : Action.RELEASED,
                caller.text());
    }
}
