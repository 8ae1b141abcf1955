package org.partita.server.machine.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ROOT;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;
import org.partita.server.machine.node.MomsLeft;

class ClearNodesTest {

    private final TestServer server = new TestServer();

    @Test
    void rerunnableJobsAreRequeuedAndTheOthersAwaitedOrDeleted() {
        server.nodes("a");
        long rerunnable = server.running("", "", "a");
        long other = server.running("", "Rerunable=false", "a");
        assertThat(server.run(new ClearNodes(ROOT, true))).isTrue();
        server.end(rerunnable, FromMom.Cause.STOPPED, 271);
        assertThat(Stream.of(rerunnable, other).map(server::state)).containsExactly('Q', 'R');
        assertThat(server.run(new ClearNodes(ROOT, false))).isTrue();
        server.end(other, FromMom.Cause.STOPPED, 271);
        assertThat(server.job(other).comment()).contains("shut down");
        assertThat(server.run(new ClearNodes(ROOT, false))).isFalse();
    }

    @Test
    void nobodyWaitsForANodeThatIsDown() {
        server.nodes("a");
        server.running("", "", "a");
        server.run(new MomsLeft(List.of("a")));
        assertThat(server.run(new ClearNodes(ROOT, false))).isFalse();
    }
}
