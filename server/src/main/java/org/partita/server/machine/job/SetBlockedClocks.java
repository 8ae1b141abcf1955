package org.partita.server.machine.job;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.job.JobClass;
import org.partita.core.state.Change;
import org.partita.core.state.EligibleTimeClocks;
import org.partita.core.wire.FromSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * Starts and stops the clocks of {@link EligibleTimeClocks} as a scheduler's plan says, and replies whether there is more to do. A class that the
 * plan does not name stays as it was.
 */
public record SetBlockedClocks(Map<JobClass, FromSched.ClassReason> plan) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        EligibleTimeClocks accruals = step.state().accruals();
        List<Change> changes = Stream.<Change>concat(
                        accruals.unused()
                                .filter(jobs -> !plan.containsKey(jobs))
                                .map(Change.RemoveBlockedClock::new),
                        plan.values().stream()
                                .flatMap(each -> accruals.set(each.jobs(), each.ineligible(), step.now()).stream()))
                .limit(JobControl.MOST_JOBS)
                .toList();
        changes.forEach(change -> step.change(change, Action.CHARGED, Entry.SERVER));
        return changes.size() == JobControl.MOST_JOBS;
    }
}
