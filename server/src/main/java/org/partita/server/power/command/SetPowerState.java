package org.partita.server.power.command;

import java.util.Optional;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.PowerState;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Moves a mom's nodes to their next power state, and replies whether it did.
 *
 * @param expected the mom's own node as the caller saw it; if it has changed since, nothing is done
 */
public record SetPowerState(Node expected, PowerState next) implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        ClusterState state = transaction.state();
        boolean isStillValid = state.node(expected.name()).equals(Optional.of(expected))
                && (next.phase() != PowerState.Phase.FALLING_ASLEEP
                        || (state.server().powerSavingSettings().canPowerOff(expected)
                                && state.jobsOfMom(expected.name()).isEmpty()));
        if (isStillValid) {
            state.nodesOfMom(expected.name())
                    .toList()
                    .forEach(node -> transaction.put(node.with(next), action(), Actor.SERVER));
        }
        return isStillValid;
    }

    private ChangeAction action() {
        return switch (next.phase()) {
            case FALLING_ASLEEP -> ChangeAction.TOLD_TO_SLEEP;
            case ASLEEP -> ChangeAction.FELL_ASLEEP;
            case WAKING -> ChangeAction.TOLD_TO_WAKE;
            case AWAKE -> expected.up() ? ChangeAction.CHANGED : ChangeAction.WENT_DOWN;
        };
    }
}
