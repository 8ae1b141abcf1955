package org.partita.server.job.command;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Change;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Swaps two pending jobs' positions in the order of submission, and their queues, for qorder.
 *
 * @param finished whether either job was found in history
 */
public record SwapJobOrder(AuthenticatedCaller caller, long first, long second, boolean finished)
        implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        if (JobIds.isSubjob(first) || JobIds.isSubjob(second)) {
            throw ErrorCode.INVALID_REQUEST.because("a subjob has its array's place");
        }
        List<Job> jobs = Stream.of(first, second)
                .map(id -> transaction
                        .state()
                        .job(id)
                        .orElseThrow((finished ? ErrorCode.JOB_FINISHED : ErrorCode.UNKNOWN_JOB)::refusal))
                .toList();
        jobs.forEach(job -> JobControl.requireRole(caller.roleFor(job, transaction.roleOf(caller)), Role.OWNER));
        if (!jobs.stream().allMatch(Job::isPending)) {
            throw ErrorCode.BAD_STATE.refusal();
        }
        List<Job> swapped = transaction
                .state()
                .whatIf(
                        List.of(new Change.RemoveJob(first), new Change.RemoveJob(second)),
                        () -> List.of(
                                inPlaceOf(transaction, jobs.get(0), jobs.get(1)),
                                inPlaceOf(transaction, jobs.get(1), jobs.get(0))));
        swapped.forEach(job -> transaction.put(job, ChangeAction.REORDERED, caller.actor()));
        return true;
    }

    private static Job inPlaceOf(Transaction transaction, Job job, Job other) {
        return (job.queue().equals(other.queue()) ? job : new MoveJob(other.queue()).dryRun(transaction, job))
                .withRank(other.rank());
    }
}
