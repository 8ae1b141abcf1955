package org.partita.server.machine.node;

import java.util.List;
import java.util.function.Predicate;
import org.partita.core.cluster.Node;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Endings;

/**
 * Marks a mom's nodes as stopped on purpose, also if they are down by now, and replies how many it marked. Its jobs wait for its return, however long it takes.
 *
 * @param hasArrived whether the mom has a run. One that was still on its way goes elsewhere
 */
public record MomStopped(String mom, Predicate<RunId> hasArrived) implements Command<Integer> {
    @Override
    public Integer decide(Step step) {
        List<Node> unmarked =
                step.state().nodesOfMom(mom).filter(node -> !node.stopped()).toList();
        if (unmarked.isEmpty()) {
            return 0;
        }
        for (Job job : step.state().jobsOfMom(mom)) {
            if (!hasArrived.test(job.runId())) {
                Ended end = new Ended(
                        job.runId(),
                        Cause.DECLINED,
                        ExitStatus.NOT_STARTED,
                        Usage.NONE,
                        step.now(),
                        "the mom of " + mom + " was stopped");
                Endings.reported(step, job.activeRun().orElseThrow().placement().firstMom(), end, List.of());
            }
        }
        unmarked.forEach(node -> step.put(
                node.stoppedOnPurpose(step.now()),
                node.power().sleeps() || !node.up() ? Action.CHANGED : Action.WENT_DOWN,
                "mom " + mom));
        return unmarked.size();
    }
}
