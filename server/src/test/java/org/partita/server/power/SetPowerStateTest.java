package org.partita.server.power;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.PowerState;
import org.partita.core.fit.Reason;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.node.command.MarkNodesDown;
import org.partita.server.node.command.RegisterMom;
import org.partita.server.power.command.SetPowerState;

class SetPowerStateTest {
    private final StateMachineFixture server = new StateMachineFixture();

    SetPowerStateTest() {
        arrive("n[0]", "n[1]");
        server.qmgr(
                "set node n poweroff_eligible=true",
                "set server srv power_sleep_command=/off power_wake_command=/on power_idle_time=1");
    }

    @Test
    void aJobOnAnyVnodeKeepsItsHostAwake() {
        server.submitAndStart("ncpus=1", "", "n[1]");

        assertThat(shift(PowerState.Phase.FALLING_ASLEEP)).isFalse();
    }

    @Test
    void nothingStartsOnAHostThatWasToldToSleepEvenIfItsMomDialsAgain() {
        assertThat(shift(PowerState.Phase.FALLING_ASLEEP)).isTrue();
        arrive("n[0]", "n[1]");

        assertThat(server.propose(server.submit("ncpus=1"), "n[1]")).contains(new Reason.NodeUnusable("n[1]"));
    }

    @Test
    void aVnodeThatIsGoneWhenItsHostWakesIsDown() {
        sleep();
        arrive("n[0]");

        assertThat(conditions()).containsExactly("up", "up", "down");
    }

    @Test
    void theVnodesOfADeletedHostAreDown() {
        sleep();
        server.qmgr("delete node n");

        assertThat(conditions()).containsExactly("down", "down");
    }

    private void sleep() {
        shift(PowerState.Phase.FALLING_ASLEEP);
        server.run(new MarkNodesDown(List.of("n")));
        shift(PowerState.Phase.ASLEEP);
        assertThat(conditions()).containsExactly("asleep", "asleep", "asleep");
    }

    private boolean shift(PowerState.Phase phase) {
        return server.run(
                new SetPowerState(server.view().node("n").orElseThrow(), PowerState.entering(phase, server.now())));
    }

    private List<String> conditions() {
        return server.view().nodes().map(node -> node.condition().text()).toList();
    }

    private void arrive(String... vnodes) {
        List<NodeHardware.Vnode> parts = Stream.of(vnodes)
                .map(name -> new NodeHardware.Vnode(name, 2, 1 << 30, NodeHardware.DeviceCounts.NONE))
                .toList();
        NodeHardware hardware =
                new NodeHardware("n", "linux", 4, 0, 0, "1", "life", NodeHardware.DeviceCounts.NONE, "", parts);
        server.run(new RegisterMom(new FromMom.Hello("n", hardware, List.of(), List.of())));
    }
}
