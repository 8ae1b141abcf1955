package org.partita.server.machine.job;

import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.wire.FromMom;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Takes the time for which a shepherd froze a job off the run, which goes on. Replies whether the sample was news. */
public record RecordFrozenTime(String mom, FromMom.Sample sample) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        Job job = step.state().job(sample.run().job()).orElse(null);
        Run run = job == null ? null : job.activeRun().orElse(null);
        if (job == null
                || run == null
                || !job.runId().equals(sample.run())
                || sample.orphanedSeconds() <= run.reportedFrozenSeconds()) {
            return false;
        }
        Run thawed = run.frozenFor(sample.orphanedSeconds(), sample.usage().wallSeconds(), step.now());
        step.put(job.withRun(thawed), Action.CHARGED, "mom " + mom);
        return true;
    }
}
