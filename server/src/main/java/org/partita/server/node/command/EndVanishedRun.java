package org.partita.server.node.command;

import java.util.Optional;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Ends a run that its mom once had and no longer knows. Replies whether that was still the job's current run. */
public record EndVanishedRun(String mom, RunId run) implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        ClusterState state = transaction.state();
        Optional<Job> lost = state.job(run.job())
                .filter(job -> job.activeRun().isPresent() && job.runId().equals(run));
        lost.ifPresent(job -> RunCompletion.endLostRun(transaction, job, "node " + mom + " lost track of it"));
        return lost.isPresent();
    }
}
