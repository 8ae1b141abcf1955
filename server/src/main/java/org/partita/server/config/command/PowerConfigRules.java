package org.partita.server.config.command;

import java.util.List;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.PowerSavingSettings;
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
            ServerIdentity serverIdentity, AuthenticatedCaller caller, ConfigObject before, ConfigObject after) {
        for (Attribute<String> command : List.of(PowerSavingSettings.SLEEP_COMMAND, PowerSavingSettings.WAKE_COMMAND)) {
            if (ConfigRules.hasChanged(command, before, after)
                    && after.settings().has(command)
                    && !serverIdentity.isHostAdministrator(caller)) {
                throw ErrorCode.UNAUTHORIZED.because(command.name() + " runs with the server's rights, so only "
                        + serverIdentity.user() + "@" + serverIdentity.host() + " may set it");
            }
        }
    }

    /** Validates a change to the server, and returns warnings. */
    static List<String> check(ClusterState state, Server before, Server after) {
        if (before.settings().has(PowerSavingSettings.WAKE_COMMAND)
                && !after.settings().has(PowerSavingSettings.WAKE_COMMAND)
                && state.nodes().anyMatch(node -> node.power().isAsleep())) {
            throw ErrorCode.OBJECT_BUSY.because("nodes are asleep; unset power_idle_time first, which wakes them");
        }
        if (!after.settings().has(PowerSavingSettings.IDLE_TIME)
                || !ConfigRules.hasChanged(PowerSavingSettings.IDLE_TIME, before, after)) {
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
