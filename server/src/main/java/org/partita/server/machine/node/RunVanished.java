package org.partita.server.machine.node;

import java.util.Optional;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Endings;

/** Gives up a run that its mom once had and no longer knows. Replies whether the job was still in that run. */
public record RunVanished(String mom, RunId run) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        Optional<Job> lost = step.state()
                .job(run.job())
                .filter(job -> job.activeRun().isPresent() && job.runId().equals(run));
        lost.ifPresent(job -> Endings.lost(step, job, "node " + mom + " lost track of it"));
        return lost.isPresent();
    }
}
