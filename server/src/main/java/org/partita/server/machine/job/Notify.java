package org.partita.server.machine.job;

import java.util.function.Consumer;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Step;

/**
 * Checks and records that a running job gets a signal or a message. The edge sends it once that is committed.
 *
 * @param passed hears of each job that is to get it
 */
public record Notify(Action action, Consumer<Job> passed) implements OnRun {
    @Override
    public Role neededRole() {
        return Role.OWNER;
    }

    @Override
    public void applyToRun(Step step, Caller caller, Job job, Run run) {
        if (!(job.state() instanceof JobState.Running)) {
            throw ErrorCode.BAD_STATE.refusal();
        }
        if (action == Action.MESSAGED && job.spec().isInteractive()) {
            throw ErrorCode.INVALID_REQUEST.because("an interactive job has no output files");
        }
        String node = run.placement().moms().get(0);
        if (step.state().node(node).filter(Node::up).isEmpty()) {
            throw ErrorCode.NO_MOM.because("node " + node + " is down");
        }
        step.put(job, action, caller.text());
        passed.accept(job);
    }
}
