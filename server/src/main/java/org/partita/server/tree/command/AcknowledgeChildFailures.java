package org.partita.server.tree.command;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.ChildSummary;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.state.Actor;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Records that a job has waited for some children, so that their failures no longer make it fail. Replies with the
 * children that failed.
 *
 * @param named the failed children among those that the wait named; null if it waited for all children
 */
public record AcknowledgeChildFailures(
        RunId run, @Nullable Set<Long> named, @Nullable String key) implements StateCommand<List<Long>> {
    @Override
    public List<Long> decide(Transaction transaction) {
        Job job = transaction
                .state()
                .job(run.job())
                .filter(found -> found.isRunning(run))
                .orElseThrow(ErrorCode.BAD_STATE::refusal);
        ChildSummary childSummary = job.members().afterWait(named, key);
        if (!childSummary.equals(job.members())) {
            transaction.put(job.withMembers(childSummary), ChangeAction.ADVANCED, Actor.SERVER);
        }
        return childSummary.failures().stream()
                .filter(ChildSummary.FailedChild::seen)
                .map(ChildSummary.FailedChild::job)
                .toList();
    }
}
