package org.partita.core.fairshare;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.PeriodCarryover;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/**
 * The fairshare and budget charges that the end of a run causes. The server commits them together with the end, so a
 * run is charged exactly once.
 */
public final class RunEndCharges {
    private RunEndCharges() {}

    /**
     * Computes the changes to commit.
     *
     * @param job the job as it was while it ran
     * @param completed whether it ran to its own end or to its walltime, so that its length is a sample of how long its
     *     owner's jobs take
     */
    public static List<Change> changes(ClusterState state, Job job, JobOutcome outcome, boolean completed, long now) {
        Run run = job.activeRun().orElseThrow();
        List<Change> changes = new ArrayList<>();
        double cpuSeconds = outcome.usage().cpuMillis() / 1000.0;
        state.sched(run.sched())
                .map(sched -> FairshareUsage.of(state, sched, now))
                .ifPresent(usage -> changes.add(usage.chargeRun(job, run, outcome.finishedAt(), cpuSeconds)));
        BudgetLedger budgets = state.budgets();
        for (BudgetAccount account : budgets.accountsOf(job)) {
            if (account.paysFor(run)) {
                changes.add(budgets.charge(
                        account, cost(state, account, job, outcome).charged()));
            }
        }
        if (completed) {
            long seconds = run.secondsRun(outcome.finishedAt());
            changes.add(new Change.PutRecentRuns(
                    state.usageState().recentRuns(job.spec().owner().user()).with(seconds)));
        }
        return changes;
    }

    /** By budget, the seconds of an ending run's waits that the balance does not cover. A recount must leave them out too. */
    public static SortedMap<String, Double> waivedWaitSeconds(ClusterState state, Job job, JobOutcome outcome) {
        Run run = job.activeRun().orElseThrow();
        WaitMeter waits = run.waits();
        SortedMap<String, Double> waived = new TreeMap<>();
        if (waits == null) {
            return waived;
        }
        for (BudgetAccount account : state.budgets().accountsOf(job)) {
            Cost cost = cost(state, account, job, outcome);
            if (account.paysFor(run) && cost.waived() > 0 && cost.waiting() > 0) {
                long seconds = waits.secondsBy(outcome.finishedAt())
                        - run.carryoverAt(account.budget().term().start())
                                .map(PeriodCarryover::waitSeconds)
                                .orElse(0L);
                waived.put(account.budget().name(), (double) seconds * cost.waived() / cost.waiting());
            }
        }
        return waived;
    }

    /** What a run's running time and its waits cost one budget, and how much of that is charged. */
    private record Cost(double running, double waiting, double charged) {
        double waived() {
            return running + waiting - charged;
        }
    }

    /**
     * Computes what a run costs a budget. If the budget blocks jobs once it is spent, the run costs no more than was
     * claimed for it, even if it used its kill_delay or more CPU time than it had CPUs. Its waits are added to that, as
     * far as the balance covers them.
     */
    private static Cost cost(ClusterState state, BudgetAccount account, Job job, JobOutcome outcome) {
        double cpuSeconds = (double) outcome.usage().cpuMillis() / 1000;
        long seconds = job.activeRun().orElseThrow().secondsCharged(outcome.finishedAt(), cpuSeconds);
        double running = account.costOfRunning(state.catalog(), job, seconds, cpuSeconds);
        double waiting = account.costOfWaits(state.catalog(), job, outcome.finishedAt());
        if (!account.budget().blocksJobsWhenSpent()) {
            return new Cost(running, waiting, running + waiting);
        }
        double capped = Math.min(running, account.claimForWalltime(state.catalog(), job));
        double available = state.budgets().claimedBy(account, job)
                + Math.max(0, state.budgets().balance(account));
        return new Cost(capped, waiting, Math.min(capped + waiting, available));
    }
}
