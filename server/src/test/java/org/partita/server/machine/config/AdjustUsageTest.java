package org.partita.server.machine.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.fairshare.Ledger;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;

class AdjustUsageTest {
    private final TestServer server = new TestServer();

    @BeforeEach
    void plantTrees() {
        server.nodes("n");
        server.qmgr("create sched s");
        for (String sched : List.of("default", "s")) {
            List<Edit> tree = List.of(Edit.set("resource_group", "phys 1 root 1,bob 2 phys 1"));
            server.run(new Configure(TestServer.ROOT, Configure.Verb.CHANGE, Kind.SCHED, sched, tree));
        }
    }

    @Test
    void usageIsSetAndDecayedForOneSchedulerOnly() {
        adjust("default", new AdjustUsage.Assign("bob", 1000));
        adjust("s", new AdjustUsage.Assign("bob", 77));
        adjust("s", new AdjustUsage.Decay());

        assertThat(usage("default")).isEqualTo(Map.of("bob", 1000.0));
        assertThat(usage("s")).isEqualTo(Map.of("bob", 38.5));
    }

    @Test
    void aRunningJobAddsOnlyWhatItUsesAfterwards() {
        long job = server.running("ncpus=2", "", "n");
        server.advance(100);
        adjust("default", new AdjustUsage.Assign("alice", 50));
        server.advance(10);
        server.end(job, FromMom.Cause.EXITED, 0);

        assertThat(usage("default")).isEqualTo(Map.of("alice", 70.0));
    }

    @Test
    void trimmingForgetsThoseWhomTheTreeDoesNotName() {
        long job = server.running("ncpus=2", "", "n");
        server.advance(100);
        server.end(job, FromMom.Cause.EXITED, 0);
        adjust("default", new AdjustUsage.Assign("bob", 9));
        assertThat(usage("default")).containsKey("alice");

        adjust("default", new AdjustUsage.Trim());

        assertThat(usage("default")).isEqualTo(Map.of("bob", 9.0));
    }

    @ParameterizedTest
    @CsvSource({
        "carol, 5, Fairshare Entity carol does not exist.",
        "phys, 5, phys is a group",
        "unknown, 5, unknown is a group",
        "bob, -1, from 0 to 1e100",
        "bob, NaN, from 0 to 1e100",
        "bob, Infinity, from 0 to 1e100"
    })
    void whatCannotBeSetIsRefused(String entity, double amount, String message) {
        assertThat(TestServer.refusal(() -> adjust("s", new AdjustUsage.Assign(entity, amount))))
                .hasMessageContaining(message);
    }

    @Test
    void aUserMayNotChangeUsage() {
        AdjustUsage own = new AdjustUsage(TestServer.BOB, "s", new AdjustUsage.Assign("bob", 1));
        assertThat(TestServer.refusal(() -> server.run(own)).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    @Test
    void aPartitionsManagerChangesTheUsageOfItsSchedulerOnly() {
        server.qmgr("set sched s partition=a", "set partition a managers=alice@*");
        AdjustUsage.Assign assign = new AdjustUsage.Assign("bob", 77);

        server.run(new AdjustUsage(TestServer.ALICE, "s", assign));

        assertThat(usage("s")).isEqualTo(Map.of("bob", 77.0));
        AdjustUsage other = new AdjustUsage(TestServer.ALICE, "default", assign);
        assertThat(TestServer.refusal(() -> server.run(other)).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    private void adjust(String sched, AdjustUsage.Adjustment adjustment) {
        server.run(new AdjustUsage(TestServer.ROOT, sched, adjustment));
    }

    private Map<String, Double> usage(String sched) {
        return Ledger.of(server.view(), server.view().sched(sched).orElseThrow(), server.now())
                .usage();
    }
}
