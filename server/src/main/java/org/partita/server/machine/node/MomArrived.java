package org.partita.server.machine.node;

import java.util.Set;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Endings;

/** Registers a mom's node, and settles what became of its runs while it was away. Replies with the node. */
public record MomArrived(FromMom.Hello hello) implements Command<Node> {
    @Override
    public Node decide(Step step) {
        String name = hello.node();
        hello.ended().stream()
                .filter(ended -> !hasSisters(step, ended.run()))
                .forEach(ended -> Endings.reported(step, name, ended));
        Hardware earlier = step.state().node(name).map(Node::hardware).orElse(null);
        if (earlier != null && !earlier.life().equals(hello.hardware().life())) {
            loseForgottenRuns(step, earlier);
        }
        return new RegisterHardware(name, hello.hardware()).decide(step);
    }

    /** In the same life, a run that the mom does not know never reached it, and is sent again instead. */
    private void loseForgottenRuns(Step step, Hardware earlier) {
        Set<RunId> known = hello.known();
        for (Job job : step.state().jobsOfMom(hello.node())) {
            if (!known.contains(job.runId())) {
                Restoration.takenAt(earlier)
                        .ifPresentOrElse(
                                takenAt -> Restoration.lose(step, job, takenAt),
                                () -> Endings.lost(step, job, "node " + hello.node() + " was restarted"));
            }
        }
    }

    /** Such a run ends when all its moms have reported. */
    private static boolean hasSisters(Step step, RunId run) {
        return step.state()
                .job(run.job())
                .flatMap(Job::activeRun)
                .filter(active -> active.placement().moms().size() > 1)
                .isPresent();
    }
}
