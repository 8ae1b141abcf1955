package org.partita.server.machine.job;

import java.util.List;
import org.partita.core.job.Job;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Queues a slice of the jobs whose Execution_Time has come or whose back-off is over, and replies whether there may be more. */
public record WakeDueJobs() implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        List<Job> due =
                step.state().jobsDue(step.now()).limit(JobControl.MOST_JOBS).toList();
        due.forEach(job -> step.put(
                job.pending(step.now()).withFailedStarts(job.failedStarts().at(step.now())),
                Action.BECAME_DUE,
                Entry.SERVER));
        return due.size() == JobControl.MOST_JOBS;
    }
}
