package org.partita.server.job.command;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Deletes, in one change, the subjobs of a range that have not started. Replies with the ids of the started subjobs in
 * the range that are still live.
 */
public record DeleteUnstartedSubjobs(AuthenticatedCaller caller, long array, ArrayIndices indices)
        implements StateCommand<List<Long>> {
    @Override
    public List<Long> decide(Transaction transaction) {
        Job job = transaction.state().job(array).filter(Job::isArray).orElseThrow(ErrorCode.UNKNOWN_JOB::refusal);
        if (!caller.roleFor(job, transaction.roleOf(caller)).isAtLeast(Role.OWNER)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        if (indices.stream().noneMatch(requireNonNull(job.array()).submitted()::contains)) {
            throw ErrorCode.INVALID_REQUEST.refusal();
        }
        // Removing indices can split ranges, which makes the array's record larger.
        transaction
                .heapQuota()
                .requireRoom(job.withArray(requireNonNull(job.array()).without(indices)));
        JobCompletion.deleteUnstartedSubjobs(transaction, job, indices, caller.actor());
        return transaction.state().childIndex().childrenOf(array).stream()
                .filter(id -> indices.contains(JobIds.indexOf(id)))
                .toList();
    }
}
