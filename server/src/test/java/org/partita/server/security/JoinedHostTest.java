package org.partita.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.NodeHardware;

class JoinedHostTest {
    private final JoinedHost host = new JoinedHost("n1", "hash", false, 0, null);

    @Test
    void aMomNamesOnlyItsOwnNodeHostAndVnodes() {
        assertThat(host.mayRunMom("n1", hardware("n1", "n1[0]"))).isTrue();
        assertThat(host.mayRunMom("n2", hardware("n1", "n1[0]"))).isFalse();
        assertThat(host.mayRunMom("n1", hardware("n2", "n1[0]"))).isFalse();
        assertThat(host.mayRunMom("n1", hardware("n1", "n2"))).isFalse();
        assertThat(host.mayRunMom("n1", hardware("n1", "n10[0]"))).isFalse();
    }

    private static NodeHardware hardware(String host, String vnode) {
        return new NodeHardware(
                host,
                "linux",
                1,
                1,
                1,
                "",
                "",
                NodeHardware.DeviceCounts.NONE,
                "",
                List.of(new NodeHardware.Vnode(vnode, 1, 1, NodeHardware.DeviceCounts.NONE)));
    }
}
