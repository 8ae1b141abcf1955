package org.partita.server.machine.job;

import java.util.List;
import java.util.Map;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.state.Budgets;
import org.partita.core.state.Purse;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Adds the cost of waits, as they go on, to what the budgets that stop jobs hold. It never takes more than a balance. */
public final class WaitHolds {
    /** Each addition rewrites a job, so it is put off until a holder's waits together owe this part of the balance. */
    private static final double SHARE_DUE = 0.01;

    private WaitHolds() {}

    public static void update(Step step, List<Job> jobs) {
        Budgets budgets = step.state().budgets();
        Map<Purse.Key, Double> owed = budgets.unheldWaits(jobs, step.now());
        int written = 0;
        for (Job job : owed.isEmpty() ? List.<Job>of() : jobs) {
            Run run = job.activeRun().orElseThrow();
            WaitMeter waits = run.waits();
            if (waits == null || budgets.unheldWaits(List.of(job), step.now()).isEmpty()) {
                continue;
            }
            boolean isDue = !waits.counting()
                    || budgets.of(job).stream()
                            .anyMatch(purse -> owed.containsKey(purse.key())
                                    && owed.get(purse.key()) >= SHARE_DUE * budgets.balance(purse));
            long seconds = isDue ? budgets.affordableWait(job, waits.untimedBy(step.now())) : 0;
            if (seconds > waits.heldSeconds() && written++ < JobControl.MOST_JOBS) {
                step.put(job.withRun(run.holdingWaits(seconds)), Action.ADVANCED, Entry.SERVER);
            }
        }
    }
}
