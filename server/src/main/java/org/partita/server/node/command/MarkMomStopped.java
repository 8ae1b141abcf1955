package org.partita.server.node.command;

import java.util.List;
import java.util.function.Predicate;
import org.partita.core.cluster.Node;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.Job;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Marks a mom's nodes as stopped on purpose, even if they are already down, and replies with how many it marked. Its
 * jobs wait for the mom to return, with no timeout.
 *
 * @param hasReachedMom whether the mom has received a run; a run that it has not received is requeued to go elsewhere
 */
public record MarkMomStopped(String mom, Predicate<RunId> hasReachedMom) implements StateCommand<Integer> {
    @Override
    public Integer decide(Transaction transaction) {
        ClusterState state = transaction.state();
        List<Node> unmarked =
                state.nodesOfMom(mom).filter(node -> !node.stopped()).toList();
        if (unmarked.isEmpty()) {
            return 0;
        }
        for (Job job : state.jobsOfMom(mom)) {
            if (!hasReachedMom.test(job.runId())) {
                Ended end = new Ended(
                        job.runId(),
                        EndCause.DECLINED,
                        ExitStatus.NOT_STARTED,
                        ResourceUsage.NONE,
                        transaction.now(),
                        "the mom of " + mom + " was stopped");
                RunCompletion.applyEndReport(
                        transaction, job.activeRun().orElseThrow().placement().firstMom(), end, List.of());
            }
        }
        unmarked.forEach(node -> transaction.put(
                node.stoppedOnPurpose(transaction.now()),
                node.power().isAsleep() || !node.up() ? ChangeAction.CHANGED : ChangeAction.WENT_DOWN,
                new Actor.ByMom(mom)));
        return unmarked.size();
    }
}
