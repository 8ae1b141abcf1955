package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.Script;
import org.partita.core.resource.ResourceDef;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.ToMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.hook.command.ApplyHookReport;
import org.partita.server.hook.command.ImportHookProgram;

/** Tests a mom that has several vnodes. */
class VnodeMomLinksTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private final MomLinksFixture parts =
            new MomLinksFixture(server.writer, job -> Future.succeededFuture(server.store.payload(job)));
    private FakePeer<FromMom, ToMom> mom;

    @BeforeEach
    void connect() {
        mom = dial("first life", 2);
    }

    @Test
    void theyAreNodesOfOneHostAndTheirGpusAreAResource() {
        server.advance(10);
        parts.registrar.markAbsentNodesDown();
        assertThat(node("h[1]").up()).isTrue();
        assertThat(node("h[1]").host()).isEqualTo("h");
        assertThat(node("h[1]").available().amount("ngpus")).isEqualTo(1);
        assertThat(server.view().catalog().is("ngpus", ResourceDef::isConsumedOnNodes))
                .isTrue();
    }

    @Test
    void aJobOnBothIsOneRunOfTheirMomAndIsSentAgainIfItNeverArrived() {
        long job = server.submitAndStart("select=2:ncpus=1", "", "h[1]", "h[0]");
        assertThat(mom.drainSent()).filteredOn(ToMom.Start.class::isInstance).hasSize(1);
        mom.close();
        assertThat(node("h[0]").up()).isFalse();
        mom = dial("first life", 2);
        assertThat(mom.drainSent()).filteredOn(ToMom.Start.class::isInstance).hasSize(1);
        mom.sendToServer(server.endReport(job, EndCause.EXCEEDED, -27));
        assertThat(server.outcome(job).exitStatus()).isEqualTo(-27);
    }

    @Test
    void aRebootLosesTheirJobsAndOneThatIsGoneStaysDown() {
        long job = server.submitAndStart("", "", "h[1]");
        server.writer.open();
        dial("second life", 1);
        assertThat(server.job(job).isPending()).isTrue();
        assertThat(List.of(node("h[0]").up(), node("h[1]").up())).containsExactly(true, false);
    }

    @Test
    void aHookTakesThemOfflineWithTheirHost() {
        server.qmgr("create hook health event=exechost_periodic");
        server.run(new ImportHookProgram(StateMachineFixture.ROOT, "health", Script.of("#!/bin/sh\n")));
        server.writer.execute(new ApplyHookReport("h", new FromMom.HookReport("health", "bad disk", List.of())));
        assertThat(node("h[1]").isOffline()).isTrue();
        server.writer.execute(new ApplyHookReport("h", new FromMom.HookReport("health", null, List.of())));
        assertThat(node("h[1]").isOffline()).isFalse();
    }

    private Node node(String name) {
        return server.view().node(name).orElseThrow();
    }

    private FakePeer<FromMom, ToMom> dial(String life, int count) {
        List<NodeHardware.Vnode> vnodes = IntStream.range(0, count)
                .mapToObj(
                        i -> new NodeHardware.Vnode("h[" + i + "]", 2, 1 << 30, new NodeHardware.DeviceCounts(1, 2, 1)))
                .toList();
        FakePeer<FromMom, ToMom> peer = new FakePeer<>();
        parts.links.accept(peer);
        peer.sendToServer(new FromMom.Hello(
                "h",
                new NodeHardware("h", "linux", 4, 0, 0, "test", life, NodeHardware.DeviceCounts.NONE, "", vnodes),
                List.of(),
                List.of()));
        return peer;
    }
}
