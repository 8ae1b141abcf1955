package org.partita.server.config.command;

import static org.partita.core.cluster.PowerSavingSettings.IDLE_TIME;
import static org.partita.core.cluster.PowerSavingSettings.SLEEP_COMMAND;
import static org.partita.core.cluster.PowerSavingSettings.WAKE_COMMAND;
import static org.partita.server.config.command.ConfigRules.hasChanged;

import java.util.List;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.state.ClusterState;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ServerIdentity;

/**
 * Validates the power-saving settings. The sleep and wake commands run with the server's rights, so only the host's
 * administrator may set them. The wake command cannot be unset while nodes are asleep.
 */
final class PowerConfigRules {
    private PowerConfigRules() {}

    static void requireCanSetCommands(
            ServerIdentity identity, AuthenticatedCaller caller, ConfigObject before, ConfigObject after) {
        for (Attribute<String> command : List.of(SLEEP_COMMAND, WAKE_COMMAND)) {
            if (hasChanged(command, before, after)
                    && after.settings().has(command)
                    && !identity.isHostAdministrator(caller)) {
                throw ErrorCode.UNAUTHORIZED.because(command.name() + " runs with the server's rights, so only "
                        + identity.user() + "@" + identity.host() + " may set it");
            }
        }
    }

    /** Validates a change to the server, and returns warnings. */
    static List<String> check(ClusterState state, Server before, Server after) {
        if (before.settings().has(WAKE_COMMAND)
                && !after.settings().has(WAKE_COMMAND)
                && state.nodes().anyMatch(node -> node.power().isAsleep())) {
            throw ErrorCode.OBJECT_BUSY.because("nodes are asleep; unset power_idle_time first, which wakes them");
        }
        if (!after.settings().has(IDLE_TIME) || !hasChanged(IDLE_TIME, before, after)) {
            return List.of();
        }
        if (!after.powerSavingSettings().isEnabled()) {
            return List.of("no node sleeps until power_sleep_command and power_wake_command are set");
        }
        return state.nodes().anyMatch(after.powerSavingSettings()::canPowerOff)
                ? List.of()
                : List.of("no node sleeps until it has poweroff_eligible = True");
    }
}
