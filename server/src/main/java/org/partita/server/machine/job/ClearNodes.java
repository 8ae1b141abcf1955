package org.partita.server.machine.job;

import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/**
 * Stops a slice of the running jobs, for a server that is about to end. Replies whether it has any left to wait for.
 *
 * @param patient whether those that are not rerunnable may finish
 */
public record ClearNodes(Caller caller, boolean patient) implements Command<Boolean> {

    private static final String WHY = "running when the server was shut down";

    @Override
    public Boolean decide(Step step) {
        ClusterState state = step.state();
        state.activeJobs().stream()
                .filter(job ->
                        job.state() instanceof JobState.Running && (job.spec().rerunnable() || !patient))
                .limit(JobControl.MOST_JOBS)
                .toList()
                .forEach(job -> stop(step, job));
        // A mom that is away gets its order from the next server.
        return state.activeJobs().stream()
                .anyMatch(job -> state.node(
                                job.activeRun().orElseThrow().placement().firstMom())
                        .filter(Node::up)
                        .isPresent());
    }

    private void stop(Step step, Job job) {
        JobState exiting = new JobState.Exiting(
                job.activeRun().orElseThrow(), caller.text(), job.spec().rerunnable());
        step.put(job.in(exiting, step.now()).withComment(WHY), Action.STOPPING, caller.text());
    }
}
