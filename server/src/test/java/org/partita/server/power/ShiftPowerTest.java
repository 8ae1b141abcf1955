package org.partita.server.power;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Power;
import org.partita.core.fit.Reason;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;
import org.partita.server.machine.node.MomArrived;
import org.partita.server.machine.node.MomsLeft;
import org.partita.server.machine.node.ShiftPower;

class ShiftPowerTest {
    private final TestServer server = new TestServer();

    ShiftPowerTest() {
        arrive("n[0]", "n[1]");
        server.qmgr(
                "set node n poweroff_eligible=true",
                "set server srv power_sleep_command=/off power_wake_command=/on power_idle_time=1");
    }

    @Test
    void aJobOnAnyVnodeKeepsItsHostAwake() {
        server.running("ncpus=1", "", "n[1]");

        assertThat(shift(Power.Phase.FALLING_ASLEEP)).isFalse();
    }

    @Test
    void nothingStartsOnAHostThatWasToldToSleepEvenIfItsMomDialsAgain() {
        assertThat(shift(Power.Phase.FALLING_ASLEEP)).isTrue();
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
        shift(Power.Phase.FALLING_ASLEEP);
        server.run(new MomsLeft(List.of("n")));
        shift(Power.Phase.ASLEEP);
        assertThat(conditions()).containsExactly("asleep", "asleep", "asleep");
    }

    private boolean shift(Power.Phase phase) {
        return server.run(new ShiftPower(server.view().node("n").orElseThrow(), Power.entering(phase, server.now())));
    }

    private List<String> conditions() {
        return server.view().nodes().map(node -> node.condition().text()).toList();
    }

    private void arrive(String... vnodes) {
        List<Hardware.Vnode> parts = Stream.of(vnodes)
                .map(name -> new Hardware.Vnode(name, 2, 1 << 30, Hardware.Equipment.NONE))
                .toList();
        Hardware hardware = new Hardware("n", "linux", 4, 0, 0, "1", "life", Hardware.Equipment.NONE, "", parts);
        server.run(new MomArrived(new FromMom.Hello("n", hardware, List.of(), List.of())));
    }
}
