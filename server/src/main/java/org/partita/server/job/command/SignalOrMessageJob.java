package org.partita.server.job.command;

import java.util.function.Consumer;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Checks and records a signal or a message for a running job. The request handler sends it after the commit.
 *
 * @param onAccepted called for each job that is to receive it
 */
public record SignalOrMessageJob(ChangeAction action, Consumer<Job> onAccepted) implements RunningJobOperation {
    @Override
    public Role neededRole() {
        return Role.OWNER;
    }

    @Override
    public void applyToRun(Transaction transaction, AuthenticatedCaller caller, Job job, Run run) {
        if (!(job.state() instanceof JobState.Running)) {
            throw ErrorCode.BAD_STATE.refusal();
        }
        if (action == ChangeAction.MESSAGED && job.spec().isInteractive()) {
            throw ErrorCode.INVALID_REQUEST.because("an interactive job has no output files");
        }
        String node = run.placement().moms().get(0);
        if (transaction.state().node(node).filter(Node::up).isEmpty()) {
            throw ErrorCode.NO_MOM.because("node " + node + " is down");
        }
        transaction.put(job, action, caller.actor());
        onAccepted.accept(job);
    }
}
