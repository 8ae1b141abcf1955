package org.partita.server.machine.config;

import java.util.List;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.PowerSaving;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Site;

/** The commands that save power run with the server's rights, and no node may be left without a way to wake. */
final class PowerRules {
    private PowerRules() {}

    static void requireRights(Site site, Caller caller, Configured before, Configured after) {
        for (Attribute<String> command : List.of(PowerSaving.SLEEP_COMMAND, PowerSaving.WAKE_COMMAND)) {
            if (Rules.changed(command, before, after)
                    && after.settings().has(command)
                    && !site.administersHost(caller)) {
                throw ErrorCode.UNAUTHORIZED.because(command.name() + " runs with the server's rights, so only "
                        + site.user() + "@" + site.host() + " may set it");
            }
        }
    }

    /** Gives warnings. */
    static List<String> check(ClusterState state, Server before, Server after) {
        if (before.settings().has(PowerSaving.WAKE_COMMAND)
                && !after.settings().has(PowerSaving.WAKE_COMMAND)
                && state.nodes().anyMatch(node -> node.power().sleeps())) {
            throw ErrorCode.OBJECT_BUSY.because("nodes are asleep; unset power_idle_time first, which wakes them");
        }
        if (!after.settings().has(PowerSaving.IDLE_TIME) || !Rules.changed(PowerSaving.IDLE_TIME, before, after)) {
            return List.of();
        }
        if (!after.powerSaving().isOn()) {
            return List.of("no node sleeps until power_sleep_command and power_wake_command are set");
        }
        return state.nodes().anyMatch(after.powerSaving()::letsSleep)
                ? List.of()
                : List.of("no node sleeps until it has poweroff_eligible = True");
    }
}
