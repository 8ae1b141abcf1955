package org.partita.server.machine.auto;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.Ledger;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** When a partition changes hands, what its running jobs have used stays in the old tree, and the rest goes to the new. */
public final class Handover {
    private Handover() {}

    /** Call it when a scheduler has been given partitions. */
    public static void follow(Step step, Sched successor) {
        ClusterState state = step.state();
        List<Job> inherited = state.activeJobs().stream()
                .filter(job ->
                        successor.serves(state.queueOf(job)) && !treeOf(job).equals(successor.tree()))
                .toList();
        Map<Ledger, Map<String, Double>> soFar = new LinkedHashMap<>();
        Stream.concat(inherited.stream().map(Handover::treeOf), Stream.of(successor.tree()))
                .distinct()
                .flatMap(tree -> state.sched(tree).stream())
                .map(sched -> Ledger.of(state, sched, step.now()))
                .forEach(ledger -> soFar.put(ledger, ledger.usageOf(inherited)));
        for (Job job : inherited) {
            step.put(
                    job.withRun(job.activeRun().orElseThrow().chargedTo(successor.tree())),
                    Action.CHANGED,
                    Entry.SERVER);
        }
        soFar.forEach((ledger, usage) ->
                ledger.setTo(usage).forEach(change -> step.change(change, Action.CHARGED, Entry.SERVER)));
    }

    private static String treeOf(Job job) {
        return job.activeRun().orElseThrow().sched();
    }
}
