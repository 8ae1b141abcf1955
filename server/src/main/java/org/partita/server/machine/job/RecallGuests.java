package org.partita.server.machine.job;

import java.util.List;
import org.partita.core.job.JobState;
import org.partita.core.job.RunId;
import org.partita.core.proposal.Recalls;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Gives guests on a scheduler's nodes their notice, and replies how many were new to it. */
public record RecallGuests(String sched, List<RunId> guests) implements Command<Integer> {
    @Override
    public Integer decide(Step step) {
        for (RunId guest : guests) {
            step.state()
                    .sched(sched)
                    .flatMap(owner -> Recalls.recall(
                            step.state(), owner, guest, step.site().host(), step.now()))
                    .ifPresent(job -> step.put(
                            job,
                            job.state() instanceof JobState.Exiting ? Action.STOPPING : Action.RECALLED,
                            "sched " + sched));
        }
        return step.entries().size();
    }
}
