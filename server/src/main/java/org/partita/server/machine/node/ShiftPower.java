package org.partita.server.machine.node;

import java.util.Optional;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Power;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * Moves a mom's nodes on between awake and asleep.
 *
 * @param seen its own node as the caller saw it. If that has changed since, nothing is done
 */
public record ShiftPower(Node seen, Power next) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        ClusterState state = step.state();
        boolean stands = state.node(seen.name()).equals(Optional.of(seen))
                && (next.phase() != Power.Phase.FALLING_ASLEEP
                        || (state.server().powerSaving().letsSleep(seen)
                                && state.jobsOfMom(seen.name()).isEmpty()));
        if (stands) {
            state.nodesOfMom(seen.name()).toList().forEach(node -> step.put(node.with(next), action(), Entry.SERVER));
        }
        return stands;
    }

    private Action action() {
        return switch (next.phase()) {
            case FALLING_ASLEEP -> Action.TOLD_TO_SLEEP;
            case ASLEEP -> Action.FELL_ASLEEP;
            case WAKING -> Action.TOLD_TO_WAKE;
            case AWAKE -> seen.up() ? Action.CHANGED : Action.WENT_DOWN;
        };
    }
}
