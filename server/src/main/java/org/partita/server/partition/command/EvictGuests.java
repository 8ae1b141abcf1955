package org.partita.server.partition.command;

import java.util.List;
import org.partita.core.job.Job;
import org.partita.core.proposal.GuestRecalls;
import org.partita.core.state.Actor;
import org.partita.server.job.command.JobControl;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Stops a batch of the guest jobs whose grace period is over, and replies whether there may be more. */
public record EvictGuests() implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        List<Job> due = GuestRecalls.dueEvictions(
                transaction.state(), transaction.serverIdentity().host(), transaction.now());
        due.stream()
                .limit(JobControl.MAX_BATCH_JOBS)
                .forEach(job -> transaction.put(job, ChangeAction.STOPPING, Actor.SERVER));
        return due.size() > JobControl.MAX_BATCH_JOBS;
    }
}
