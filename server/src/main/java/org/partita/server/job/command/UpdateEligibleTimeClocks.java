package org.partita.server.job.command;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.job.JobClass;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.EligibleTimeClocks;
import org.partita.core.wire.FromSched;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Starts and stops the clocks of {@link EligibleTimeClocks} according to a scheduler's plan, and replies whether there
 * is more to do. A job class that the plan does not name keeps its state.
 */
public record UpdateEligibleTimeClocks(Map<JobClass, FromSched.ClassReason> plan) implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        EligibleTimeClocks clocks = transaction.state().eligibleTimeClocks();
        List<Change> changes = Stream.<Change>concat(
                        clocks.unusedClocks()
                                .filter(jobs -> !plan.containsKey(jobs))
                                .map(Change.RemoveBlockedClock::new),
                        plan.values().stream()
                                .flatMap(each ->
                                        clocks.setBlocked(each.jobs(), each.ineligible(), transaction.now()).stream()))
                .limit(JobControl.MAX_BATCH_JOBS)
                .toList();
        changes.forEach(change -> transaction.change(change, ChangeAction.CHARGED, Actor.SERVER));
        return changes.size() == JobControl.MAX_BATCH_JOBS;
    }
}
