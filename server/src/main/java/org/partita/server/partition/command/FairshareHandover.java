package org.partita.server.partition.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.core.job.Job;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Moves running jobs to another fairshare tree when their partition changes scheduler. Their usage so far stays in the
 * old tree, and the rest is charged to the new one.
 */
public final class FairshareHandover {
    private FairshareHandover() {}

    /** Call this after a scheduler has been given partitions. */
    public static void transferTo(Transaction transaction, Sched successor) {
        ClusterState state = transaction.state();
        List<Job> inherited = state.activeJobs().stream()
                .filter(job ->
                        successor.serves(state.queueOf(job)) && !treeOf(job).equals(successor.fairshareTreeName()))
                .toList();
        Map<FairshareUsage, Map<String, Double>> usageSoFar = new LinkedHashMap<>();
        Stream.concat(inherited.stream().map(FairshareHandover::treeOf), Stream.of(successor.fairshareTreeName()))
                .distinct()
                .flatMap(tree -> state.sched(tree).stream())
                .map(sched -> FairshareUsage.of(state, sched, transaction.now()))
                .forEach(fairshareUsage -> usageSoFar.put(fairshareUsage, fairshareUsage.usageOf(inherited)));
        for (Job job : inherited) {
            transaction.put(
                    job.withRun(job.activeRun().orElseThrow().chargedTo(successor.fairshareTreeName())),
                    ChangeAction.CHANGED,
                    Actor.SERVER);
        }
        usageSoFar.forEach((fairshareUsage, usage) -> fairshareUsage
                .setUsage(usage)
                .forEach(change -> transaction.change(change, ChangeAction.CHARGED, Actor.SERVER)));
    }

    private static String treeOf(Job job) {
        return job.activeRun().orElseThrow().sched();
    }
}
