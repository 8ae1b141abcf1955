package org.partita.server.machine.job;

import java.util.List;
import org.partita.core.job.Job;
import org.partita.core.proposal.Recalls;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Stops a slice of the guests whose grace is over, and replies whether there may be more. */
public record EvictGuests() implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        List<Job> due = Recalls.evictions(step.state(), step.site().host(), step.now());
        due.stream().limit(JobControl.MOST_JOBS).forEach(job -> step.put(job, Action.STOPPING, Entry.SERVER));
        return due.size() > JobControl.MOST_JOBS;
    }
}
