package org.partita.core.fairshare;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.partita.core.job.Job;
import org.partita.core.job.Outcome;
import org.partita.core.job.PeriodCarryover;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Purse;

/** What the end of a run adds to the books. The server stores it in the same commit as the end, and so exactly once. */
public final class RunEnd {
    private RunEnd() {}

    /**
     * Works out the changes.
     *
     * @param job as it was while it ran
     * @param completed whether it ran to its own end or its walltime, and so says how long its owner's jobs take
     */
    public static List<Change> changes(ClusterState state, Job job, Outcome outcome, boolean completed, long now) {
        Run run = job.activeRun().orElseThrow();
        List<Change> changes = new ArrayList<>();
        state.sched(run.sched())
                .ifPresent(sched -> changes.add(Ledger.of(state, sched, now)
                        .charge(job, run, outcome.finishedAt(), outcome.usage().cpuMillis() / 1000.0)));
        state.budgets().of(job).stream()
                .filter(purse -> purse.paysFor(run))
                .forEach(purse -> changes.add(state.budgets()
                        .charge(purse, cost(state, purse, job, outcome).charged())));
        if (completed) {
            long seconds = run.secondsRun(outcome.finishedAt());
            changes.add(new Change.PutRecentRuns(
                    state.books().recentRuns(job.spec().owner().user()).with(seconds)));
        }
        return changes;
    }

    /** By budget, the seconds of an ending run's waits that the balance does not cover. A recount must leave them out too. */
    public static SortedMap<String, Double> waivedWaitSeconds(ClusterState state, Job job, Outcome outcome) {
        Run run = job.activeRun().orElseThrow();
        WaitMeter waits = run.waits();
        SortedMap<String, Double> waived = new TreeMap<>();
        if (waits == null) {
            return waived;
        }
        for (Purse purse : state.budgets().of(job)) {
            Cost cost = cost(state, purse, job, outcome);
            if (purse.paysFor(run) && cost.waived() > 0 && cost.waiting() > 0) {
                long seconds = waits.secondsBy(outcome.finishedAt())
                        - run.carriedInto(purse.budget().term().start())
                                .map(PeriodCarryover::waitSeconds)
                                .orElse(0L);
                waived.put(purse.budget().name(), (double) seconds * cost.waived() / cost.waiting());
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
     * Under a budget that stops jobs, one that takes its kill_delay, or more CPU time than it has CPUs, costs no more than was held for
     * it. Its waits come on top, as far as the balance reaches.
     */
    private static Cost cost(ClusterState state, Purse purse, Job job, Outcome outcome) {
        double cpuSeconds = (double) outcome.usage().cpuMillis() / 1000;
        long seconds = job.activeRun().orElseThrow().secondsCharged(outcome.finishedAt(), cpuSeconds);
        double running = purse.costOfRunning(state.catalog(), job, seconds, cpuSeconds);
        double waiting = purse.costOfWaits(state.catalog(), job, outcome.finishedAt());
        if (!purse.budget().stopsJobs()) {
            return new Cost(running, waiting, running + waiting);
        }
        double capped = Math.min(running, purse.holdForWalltime(state.catalog(), job));
        double available =
                state.budgets().heldBy(purse, job) + Math.max(0, state.budgets().balance(purse));
        return new Cost(capped, waiting, Math.min(capped + waiting, available));
    }
}
