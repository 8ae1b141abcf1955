package org.partita.server.partition.command;

import java.util.List;
import org.partita.core.job.JobState;
import org.partita.core.job.RunId;
import org.partita.core.proposal.GuestRecalls;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Gives guest jobs notice to leave a scheduler's nodes, and replies with how many had not had notice before. */
public record RecallGuests(String sched, List<RunId> guests) implements StateCommand<Integer> {
    @Override
    public Integer decide(Transaction transaction) {
        ClusterState state = transaction.state();
        String host = transaction.serverIdentity().host();
        for (RunId guest : guests) {
            state.sched(sched)
                    .flatMap(owner -> GuestRecalls.recall(state, owner, guest, host, transaction.now()))
                    .ifPresent(job -> transaction.put(
                            job,
                            job.state() instanceof JobState.Exiting ? ChangeAction.STOPPING : ChangeAction.RECALLED,
                            new Actor.BySched(sched)));
        }
        return transaction.entries().size();
    }
}
