package org.partita.server.machine.node;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Power;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;
import org.partita.server.machine.config.NodeRules;

/** Records what a mom has found, on its node and its vnodes, which are then up. Replies with the node. */
public record RegisterHardware(String mom, Hardware hardware) implements Command<Node> {
    @Override
    public Node decide(Step step) {
        if (hasGpus() && step.state().catalog().find(Hardware.NGPUS).isEmpty()) {
            ResourceDef gpus = new ResourceDef(Hardware.NGPUS, ResourceType.LONG, "hn");
            step.put(CustomResource.describing(gpus), Action.CREATED, "mom " + mom);
        }
        List<String> earlier = step.state()
                .node(mom)
                .map(Node::hardware)
                .map(Hardware::vnodeNames)
                .orElse(List.of());
        boolean isDividedAlike = earlier.equals(hardware.vnodeNames());
        Node node = put(step, mom, hardware, isDividedAlike);
        hardware.vnodes().forEach(vnode -> put(step, vnode.name(), hardware.of(vnode), isDividedAlike));
        // A vnode that the mom no longer has stays, and is down.
        earlier.stream()
                .filter(name -> !hardware.vnodeNames().contains(name))
                .flatMap(name -> step.state().node(name).stream())
                .filter(gone -> gone.condition() != Node.Condition.DOWN)
                .toList()
                .forEach(gone ->
                        step.put(gone.disconnected(step.now()).with(Power.AWAKE), Action.WENT_DOWN, Entry.SERVER));
        return node;
    }

    private Node put(Step step, String name, Hardware found, boolean isDividedAlike) {
        Node before = step.state().node(name).orElseGet(() -> NodeRules.newNode(name, step.now()));
        Node after = before.connected(withExpectedGpus(before, found, isDividedAlike), step.now());
        if (!after.equals(before)) {
            step.put(after, before.up() ? Action.CHANGED : Action.CAME_UP, "mom " + mom);
        }
        return after;
    }

    /** A mom that starts without a card cannot know of it, so the node remembers, until an admin says how many it has. */
    private Hardware withExpectedGpus(Node before, Hardware found, boolean isDividedAlike) {
        Hardware.Equipment had = before.hardware() == null
                ? Hardware.Equipment.NONE
                : before.hardware().equipment();
        if (!hasGpus() && !had.countsGpus()) {
            return found;
        }
        boolean remembers = isDividedAlike
                && !before.settings().resources(Node.RESOURCES_AVAILABLE).has(Hardware.NGPUS);
        Hardware.Equipment has = found.equipment();
        return found.with(
                has.withGpus(has.gpus(), Math.max(has.mostGpus(), remembers ? had.mostGpus() : 0)), found.vnodes());
    }

    private boolean hasGpus() {
        return Stream.concat(
                        Stream.of(hardware.equipment()),
                        hardware.vnodes().stream().map(Hardware.Vnode::equipment))
                .anyMatch(Hardware.Equipment::countsGpus);
    }
}
