package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.api.SubmitRequest;
import org.partita.core.cluster.HookEvent;
import org.partita.core.fit.Reason;
import org.partita.core.rule.StartCheck;
import org.partita.server.StateMachineFixture;
import org.partita.server.hook.ServerHooks;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Tests what is blocked, and what is not, while an object is marked as having an unreadable record. */
class UnreadableConfigTest {
    private final InProcessCluster cluster = new InProcessCluster();

    UnreadableConfigTest() {
        cluster.addPartition("a", 1);
        cluster.addPartition("b", 1);
        cluster.qmgr(
                "create resource color type=string flag=h",
                "create resource licence type=long flag=q",
                "set node a1 resources_available.color=red");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            budget x         | create budget x user=alice       | QR
            budget x         | create budget x user=PBS_GENERIC | QR
            budget x         | create budget x                  | QQ
            access x         | create access x nodes_with.color=red | QR
            access x         | create access x                  | QQ
            hook x           | create hook x event=execjob_begin | QQ
            hook x           | create hook x                    | QQ
            hook x           | create hook x event=resvsub      | RR
            hook x           | create hook x enabled=false      | RR
            resource licence | set resource licence             | QR
            """)
    void whatItGovernsWaitsUntilItIsMended(String subject, String definition, String states) {
        cluster.qmgr("create budget own user=bob amount=1000", definition + " unreadable=true");
        long alices = cluster.submitOnly(StateMachineFixture.ALICE, 10, "walltime=60,licence=1", "queue=qa");
        long bobs = cluster.submitOnly(StateMachineFixture.BOB, 10, "walltime=60", "queue=qb");
        cluster.runUntilIdle();
        assertThat(cluster.states(alices, bobs)).isEqualTo(states);
        if (states.startsWith("Q")) {
            assertThat(cluster.comment(alices)).contains("record of " + subject + " cannot be read");
            assertThat(StartCheck.check(
                            cluster.server.view(),
                            cluster.server.job(alices),
                            List.of("a1"),
                            cluster.server.now(),
                            StartCheck.Strictness.QRUN_ON_NAMED_NODES))
                    .isEqualTo(new StartCheck.Refused(new Reason.UnreadableRule(subject)));
        }
        cluster.qmgr("set " + subject + " unreadable=false");
        cluster.runUntilIdle();
        assertThat(cluster.states(alices, bobs)).isEqualTo("RR");
    }

    @Test
    void onlyRequestsAtAHooksEventsAreRefused() {
        ServerHooks hooks = new ServerHooks(cluster.server.writer, null, null);
        SubmitRequest job = SubmitRequest.verbatim("true", null, null, null, null, null);
        cluster.qmgr("create hook x event=resvsub unreadable=true");
        assertThat(hooks.queuejob(StateMachineFixture.ALICE, job, false).succeeded())
                .isTrue();
        cluster.qmgr("set hook x event=queuejob");
        assertThat(hooks.hasHooksFor(HookEvent.QUEUEJOB)).isTrue();
        assertThat(hooks.queuejob(StateMachineFixture.ALICE, job, false).cause())
                .hasMessageContaining("hook x cannot be read");
        cluster.qmgr("delete hook x");
        assertThat(hooks.queuejob(StateMachineFixture.ALICE, job, false).succeeded())
                .isTrue();
    }

    @Test
    void aBudgetsHolderReservesNothing() {
        cluster.qmgr("create budget x user=alice unreadable=true");
        ReservationFixture reservations = new ReservationFixture(cluster);
        assertThat(reservations
                        .requestAndAwait("start=100 duration=60 select=1:ncpus=1")
                        .toString())
                .contains("budget x cannot be read");
        reservations.reserve(StateMachineFixture.BOB, "start=100 duration=60 select=1:ncpus=1");
    }
}
