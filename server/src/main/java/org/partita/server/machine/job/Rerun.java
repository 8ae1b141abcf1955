package org.partita.server.machine.job;

import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Step;

/**
 * Ends a job's run and queues it again.
 *
 * @param force do not wait for its mom, nor mind that it is not rerunnable
 */
public record Rerun(boolean force) implements OnRun {
    @Override
    public Role neededRole() {
        return Role.OPERATOR;
    }

    @Override
    public void applyToRun(Step step, Caller caller, Job job, Run run) {
        boolean stuck = force && job.state() instanceof JobState.Exiting exiting && exiting.requeue();
        if (!(job.state() instanceof JobState.Running) && !stuck) {
            throw ErrorCode.BAD_STATE.refusal();
        }
        if (job.spec().isInteractive()) {
            throw ErrorCode.NOT_RERUNNABLE.because("it is interactive");
        } else if (force) {
            Endings.requeueNow(step, job, "requeued by " + caller.text(), caller.text());
        } else if (job.spec().rerunnable()) {
            JobState exiting = new JobState.Exiting(run, caller.text(), true);
            step.put(job.in(exiting, step.now()).withComment(null), Action.STOPPING, caller.text());
        } else {
            throw ErrorCode.NOT_RERUNNABLE.refusal();
        }
    }
}
