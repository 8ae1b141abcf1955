package org.partita.server.tree.command;

import java.util.List;
import java.util.Map;
import org.partita.core.job.Job;
import org.partita.core.job.JobRemark;
import org.partita.core.job.RunId;
import org.partita.core.state.Actor;
import org.partita.server.job.command.JobControl;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Sets a comment on the jobs in deadlocks that cannot be resolved, and clears it from all other jobs.
 *
 * @param stuck for each deadlocked run, the id of a job that cannot start
 */
public record ReportDeadlocks(Map<RunId, String> stuck) implements StateCommand<Boolean> {

    @Override
    public Boolean decide(Transaction transaction) {
        List<Job> outdated = transaction.state().childIndex().waitingJobs().stream()
                .filter(job -> job.isReportedDeadlocked() != stuck.containsKey(job.runId()))
                .limit(JobControl.MAX_BATCH_JOBS)
                .toList();
        for (Job job : outdated) {
            String starvedId = stuck.get(job.runId());
            transaction.put(
                    starvedId == null
                            ? job.withComment(null)
                            : job.withRemark(
                                    JobRemark.Cause.DEADLOCKED,
                                    "or other resources that job " + starvedId
                                            + " needs, and no requeue can free it; delete one of them"),
                    ChangeAction.CHANGED,
                    Actor.SERVER);
        }
        return !outdated.isEmpty();
    }
}
