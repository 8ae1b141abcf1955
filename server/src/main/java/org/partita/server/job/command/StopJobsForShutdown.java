package org.partita.server.job.command;

import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.state.ClusterState;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Stops a batch of running jobs before the server shuts down. Replies whether any jobs are left to wait for.
 *
 * @param waitForNonRerunnable whether jobs that are not rerunnable are allowed to finish
 */
public record StopJobsForShutdown(AuthenticatedCaller caller, boolean waitForNonRerunnable)
        implements StateCommand<Boolean> {

    private static final String STOP_COMMENT = "running when the server was shut down";

    @Override
    public Boolean decide(Transaction transaction) {
        ClusterState state = transaction.state();
        state.activeJobs().stream()
                .filter(job ->
                        job.state() instanceof JobState.Running && (job.spec().rerunnable() || !waitForNonRerunnable))
                .limit(JobControl.MAX_BATCH_JOBS)
                .toList()
                .forEach(job -> stop(transaction, job));
        // Jobs on a disconnected mom are not waited for. That mom gets its stop order from the next server.
        return state.activeJobs().stream()
                .anyMatch(job -> state.node(
                                job.activeRun().orElseThrow().placement().firstMom())
                        .filter(Node::up)
                        .isPresent());
    }

    private void stop(Transaction transaction, Job job) {
        JobState exiting = new JobState.Exiting(
                job.activeRun().orElseThrow(), caller.text(), job.spec().rerunnable());
        transaction.put(
                job.withState(exiting, transaction.now()).withComment(STOP_COMMENT),
                ChangeAction.STOPPING,
                caller.actor());
    }
}
