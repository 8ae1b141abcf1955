package org.partita.server.machine.node;

import java.util.List;
import java.util.Set;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Power;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.wire.FromMom;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;
import org.partita.server.machine.config.NodeRules;
import org.partita.server.machine.job.Endings;

/** Registers a mom's node, and settles what became of its runs while it was away. Replies with the node. */
public record MomArrived(FromMom.Hello hello) implements Command<Node> {
    @Override
    public Node decide(Step step) {
        String name = hello.node();
        Node before = step.state().node(name).orElseGet(() -> NodeRules.newNode(name, step.now()));
        hello.ended().stream()
                .filter(ended -> !hasSisters(step, ended.run()))
                .forEach(ended -> Endings.reported(step, name, ended));
        Hardware earlier = before.hardware();
        if (earlier != null && !earlier.life().equals(hello.hardware().life())) {
            loseForgottenRuns(step, earlier);
        }
        defineGpus(step);
        Node after = before.connected(hello.hardware(), step.now());
        put(step, before, after);
        registerVnodes(step, earlier == null ? List.of() : earlier.vnodeNames());
        return after;
    }

    /** One that the mom no longer has stays, and is down. */
    private void registerVnodes(Step step, List<String> earlier) {
        Hardware hardware = hello.hardware();
        for (Hardware.Vnode vnode : hardware.vnodes()) {
            Node before = step.state().node(vnode.name()).orElseGet(() -> NodeRules.newNode(vnode.name(), step.now()));
            put(step, before, before.connected(hardware.of(vnode), step.now()));
        }
        earlier.stream()
                .filter(name -> !hardware.vnodeNames().contains(name))
                .flatMap(name -> step.state().node(name).stream())
                .filter(node -> node.condition() != Node.Condition.DOWN)
                .toList()
                .forEach(node ->
                        step.put(node.disconnected(step.now()).with(Power.AWAKE), Action.WENT_DOWN, Entry.SERVER));
    }

    private void put(Step step, Node before, Node after) {
        if (!after.equals(before)) {
            step.put(after, before.up() ? Action.CHANGED : Action.CAME_UP, "mom " + hello.node());
        }
    }

    private void defineGpus(Step step) {
        Hardware hardware = hello.hardware();
        boolean hasGpus = hardware.equipment().gpus() > 0
                || hardware.vnodes().stream()
                        .anyMatch(vnode -> vnode.equipment().gpus() > 0);
        if (hasGpus && step.state().catalog().find(Hardware.NGPUS).isEmpty()) {
            ResourceDef gpus = new ResourceDef(Hardware.NGPUS, ResourceType.LONG, "hn");
            step.put(CustomResource.describing(gpus), Action.CREATED, "mom " + hello.node());
        }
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
