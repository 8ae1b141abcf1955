package org.partita.server.tree;

import java.util.List;
import java.util.Map;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.JobControl;

/**
 * Tells the owners of the jobs in jams that cannot be cleared, and takes that back from all others.
 *
 * @param stuck for each such run, the id of a job that cannot start
 */
record ReportJams(Map<RunId, String> stuck) implements Command<Boolean> {
    private static final String STUCK = "is stuck: waiting jobs hold the memory ";

    static boolean isReported(Job job) {
        return job.comment() != null && job.comment().startsWith(STUCK);
    }

    @Override
    public Boolean decide(Step step) {
        List<Job> outdated = step.state().kin().yielding().stream()
                .filter(job -> isReported(job) != stuck.containsKey(job.runId()))
                .limit(JobControl.MOST_JOBS)
                .toList();
        for (Job job : outdated) {
            String needy = stuck.get(job.runId());
            step.put(
                    job.withComment(
                            needy == null
                                    ? null
                                    : STUCK + "or other resources that job " + needy
                                            + " needs, and no requeue can free it; delete one of them"),
                    Action.CHANGED,
                    Entry.SERVER);
        }
        return !outdated.isEmpty();
    }
}
