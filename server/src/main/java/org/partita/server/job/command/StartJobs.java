package org.partita.server.job.command;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.proposal.ProposalResult;
import org.partita.core.proposal.ProposalValidator;
import org.partita.core.state.Actor;
import org.partita.core.state.HeapQuota;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Validates a scheduler's proposal and applies the starts that pass. Replies with those that it refuses.
 *
 * @param isOffered whether a node may be borrowed now
 */
public record StartJobs(String sched, List<FromSched.Start> starts, Predicate<String> isOffered)
        implements StateCommand<List<ToSched.RefusedStart>> {
    @Override
    public List<ToSched.RefusedStart> decide(Transaction transaction) {
        if (starts.size() > FromSched.Proposal.MAX_STARTS) {
            throw ErrorCode.TOO_LARGE.about("starts in a proposal may be at most " + FromSched.Proposal.MAX_STARTS);
        }
        EnforceRunClaims.resumeAheadOf(transaction, sched, starts);
        ProposalValidator proposalValidator = new ProposalValidator(
                transaction.state(), sched, transaction.serverIdentity().host(), isOffered, transaction.now());
        HeapQuota heap = transaction.heapQuota();
        List<ToSched.RefusedStart> refused = new ArrayList<>();
        for (FromSched.Start start : starts) {
            ProposalResult proposalResult = transaction
                            .state()
                            .jobOrSubjob(start.job())
                            .map(heap::hasRoomToStart)
                            .orElse(true)
                    ? proposalValidator.validate(start)
                    : new ProposalResult.Refused(ReasonCode.HEAP_FULL.reason());
            if (proposalResult instanceof ProposalResult.Accepted accepted) {
                accepted.jobs()
                        .forEach(job -> transaction.put(job, actionFor(transaction, job), new Actor.BySched(sched)));
            } else if (proposalResult instanceof ProposalResult.Refused refusal) {
                refused.add(new ToSched.RefusedStart(start.job(), refusal.reason()));
            }
        }
        return refused;
    }

    static ChangeAction actionFor(Transaction transaction, Job after) {
        if (after.isArray()) {
            return transaction.state().job(after.id()).orElseThrow().hasStarted()
                    ? ChangeAction.ADVANCED
                    : ChangeAction.STARTED;
        }
        return switch (after.state().letter()) {
            case 'S' -> ChangeAction.SUSPENDED;
            case 'E' -> ChangeAction.STOPPING;
            default ->
                transaction.state().jobOrSubjob(after.id()).orElseThrow().isPending()
                        ? ChangeAction.STARTED
                        : ChangeAction.RESUMED;
        };
    }
}
