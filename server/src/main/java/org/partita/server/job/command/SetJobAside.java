package org.partita.server.job.command;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Actor;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Quarantines a job whose data is bad, so that it cannot affect other jobs: the job is taken off its nodes and given a
 * system hold. For a subjob that has not started, its array is held. Replies whether the job existed.
 */
public record SetJobAside(long id, String why) implements StateCommand<Boolean> {

    @Override
    public Boolean decide(Transaction transaction) {
        Optional<Job> found = transaction
                .state()
                .jobOrSubjob(id)
                .flatMap(named ->
                        transaction.state().job(id).or(() -> transaction.state().job(JobIds.numberOf(id))));
        found.ifPresent(job -> {
            Job aside = job.afterSetAside(why, transaction.now());
            if (job.activeRun().isEmpty()) {
                transaction.put(aside, ChangeAction.HELD, Actor.SERVER);
            } else if (job.isDeleted()) {
                RunCompletion.delete(
                        transaction, job, Actor.parse(job.deletedBy().orElseThrow()));
            } else {
                RunCompletion.requeueNow(transaction, aside, requireNonNull(aside.comment()), Actor.SERVER);
            }
        });
        return found.isPresent();
    }
}
