package org.partita.server.job.command;

import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.state.Actor;
import org.partita.core.wire.FromMom;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Takes the time for which a shepherd froze a job off the run, which goes on. Replies whether the sample was news. */
public record RecordFrozenTime(String mom, FromMom.UsageSample sample) implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        Job job = transaction.state().job(sample.run().job()).orElse(null);
        Run run = job == null ? null : job.activeRun().orElse(null);
        if (job == null
                || run == null
                || !job.runId().equals(sample.run())
                || sample.orphanedSeconds() <= run.reportedFrozenSeconds()) {
            return false;
        }
        Run thawed = run.frozenFor(sample.orphanedSeconds(), sample.usage().wallSeconds(), transaction.now());
        transaction.put(job.withRun(thawed), ChangeAction.CHARGED, new Actor.ByMom(mom));
        return true;
    }
}
