package org.partita.server.accounting.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.config.command.ConfigureObject;

class AdjustFairshareUsageTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @BeforeEach
    void createFairshareTrees() {
        server.addNodes("n");
        server.qmgr("create sched s");
        for (String sched : List.of("default", "s")) {
            List<AttributeEdit> tree = List.of(AttributeEdit.set("resource_group", "phys 1 root 1,bob 2 phys 1"));
            server.run(new ConfigureObject(
                    StateMachineFixture.ROOT, ConfigureObject.Verb.CHANGE, ObjectKind.SCHED, sched, tree));
        }
    }

    @Test
    void usageIsSetAndDecayedForOneSchedulerOnly() {
        adjust("default", new AdjustFairshareUsage.Assign("bob", 1000));
        adjust("s", new AdjustFairshareUsage.Assign("bob", 77));
        adjust("s", new AdjustFairshareUsage.Decay());

        assertThat(usage("default")).isEqualTo(Map.of("bob", 1000.0));
        assertThat(usage("s")).isEqualTo(Map.of("bob", 38.5));
    }

    @Test
    void aRunningJobAddsOnlyWhatItUsesAfterwards() {
        long job = server.submitAndStart("ncpus=2", "", "n");
        server.advance(100);
        adjust("default", new AdjustFairshareUsage.Assign("alice", 50));
        server.advance(10);
        server.endRun(job, FromMom.EndCause.EXITED, 0);

        assertThat(usage("default")).isEqualTo(Map.of("alice", 70.0));
    }

    @Test
    void trimmingForgetsThoseWhomTheTreeDoesNotName() {
        long job = server.submitAndStart("ncpus=2", "", "n");
        server.advance(100);
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        adjust("default", new AdjustFairshareUsage.Assign("bob", 9));
        assertThat(usage("default")).containsKey("alice");

        adjust("default", new AdjustFairshareUsage.Trim());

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
        assertThat(StateMachineFixture.refusal(() -> adjust("s", new AdjustFairshareUsage.Assign(entity, amount))))
                .hasMessageContaining(message);
    }

    @Test
    void aUserMayNotChangeUsage() {
        AdjustFairshareUsage own =
                new AdjustFairshareUsage(StateMachineFixture.BOB, "s", new AdjustFairshareUsage.Assign("bob", 1));
        assertThat(StateMachineFixture.refusal(() -> server.run(own)).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    @Test
    void aPartitionsManagerChangesTheUsageOfItsSchedulerOnly() {
        server.qmgr("set sched s partition=a", "set partition a managers=alice@*");
        AdjustFairshareUsage.Assign assign = new AdjustFairshareUsage.Assign("bob", 77);

        server.run(new AdjustFairshareUsage(StateMachineFixture.ALICE, "s", assign));

        assertThat(usage("s")).isEqualTo(Map.of("bob", 77.0));
        AdjustFairshareUsage other = new AdjustFairshareUsage(StateMachineFixture.ALICE, "default", assign);
        assertThat(StateMachineFixture.refusal(() -> server.run(other)).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    private void adjust(String sched, AdjustFairshareUsage.Adjustment adjustment) {
        server.run(new AdjustFairshareUsage(StateMachineFixture.ROOT, sched, adjustment));
    }

    private Map<String, Double> usage(String sched) {
        return FairshareUsage.of(server.view(), server.view().sched(sched).orElseThrow(), server.now())
                .usage();
    }
}
