package org.partita.server.job.command;

import java.util.List;
import java.util.Map;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.state.Actor;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Adds the growing cost of jobs' waits to their claims on the budgets that block jobs when spent. It never claims more
 * than a budget's balance.
 */
public final class WaitBudgetClaims {
    /**
     * Each addition rewrites a job's record, so it is deferred until an account's waits together owe this fraction of
     * its balance.
     */
    private static final double MIN_OWED_FRACTION = 0.01;

    private WaitBudgetClaims() {}

    public static void update(Transaction transaction, List<Job> jobs) {
        BudgetLedger budgetLedger = transaction.state().budgets();
        Map<BudgetAccount.Key, Double> owed = budgetLedger.unclaimedWaitCosts(jobs, transaction.now());
        int written = 0;
        for (Job job : owed.isEmpty() ? List.<Job>of() : jobs) {
            Run run = job.activeRun().orElseThrow();
            WaitMeter waits = run.waits();
            if (waits == null
                    || budgetLedger
                            .unclaimedWaitCosts(List.of(job), transaction.now())
                            .isEmpty()) {
                continue;
            }
            boolean isDue = !waits.counting()
                    || budgetLedger.accountsOf(job).stream()
                            .anyMatch(budgetAccount -> owed.containsKey(budgetAccount.key())
                                    && owed.get(budgetAccount.key())
                                            >= MIN_OWED_FRACTION * budgetLedger.balance(budgetAccount));
            long seconds =
                    isDue ? budgetLedger.affordableWaitSeconds(job, waits.untimedSecondsBy(transaction.now())) : 0;
            if (seconds > waits.heldSeconds() && written++ < JobControl.MAX_BATCH_JOBS) {
                transaction.put(job.withRun(run.withClaimedWaitSeconds(seconds)), ChangeAction.ADVANCED, Actor.SERVER);
            }
        }
    }
}
