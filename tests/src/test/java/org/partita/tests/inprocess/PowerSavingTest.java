package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.simulation.FakePowerCommands.BOOT_SECONDS;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.error.ErrorCode;
import org.partita.server.StateMachineFixture;
import org.partita.tests.simulation.FakePowerCommands;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Tests power saving. Nodes sleep after 100 idle seconds, and may take 60 seconds to wake. */
class PowerSavingTest {
    private static final String WAKING = "Not Running: Waiting for sleeping nodes to wake";

    private final InProcessCluster cluster = new InProcessCluster();
    private final FakePowerCommands switches = cluster.powerCommands;

    PowerSavingTest() {
        cluster.addPartition("a", 4);
        IntStream.rangeClosed(1, 4).forEach(i -> cluster.qmgr("set node a" + i + " poweroff_eligible=true"));
        cluster.qmgr(
                "set server srv power_sleep_command=/sleep power_wake_command=/wake power_idle_time=100 power_wake_time=60");
    }

    @Test
    void idleNodesSleepAfterTheSetTimeAndOthersDoNot() {
        cluster.submit("qa", "ncpus=1");
        cluster.qmgr("set node a2 poweroff_eligible=false", "set node a3 state=offline");

        cluster.advance(100);
        assertThat(switches.log).isEmpty();
        cluster.advance(2);

        assertThat(states()).isEqualTo("up up offline asleep");
        assertThat(switches.log).containsExactly("/sleep a4");
    }

    @Test
    void aRestoredCopyRunsNoCommandUntilItIsLive() {
        cluster.qmgr("set server srv restored_copy=true");
        cluster.advance(300);
        assertThat(switches.log).isEmpty();

        cluster.qmgr("set server srv restored_copy=false");
        cluster.advance(5);

        assertThat(switches.log).hasSize(4);
    }

    @Test
    void theServersOwnHostNeverSleeps() {
        cluster.server.addNodes("head");
        cluster.qmgr("set node head poweroff_eligible=true");

        cluster.advance(110);

        assertThat(switches.log).hasSize(4).doesNotContain("/sleep head");
    }

    @Test
    void aShortJobStartsItsNodesIdleTimeAgain() {
        cluster.advance(50);
        cluster.submitOnly(StateMachineFixture.ALICE, 0, "ncpus=1", "queue=qa");
        cluster.advance(100);
        assertThat(states()).isEqualTo("up asleep asleep asleep");
        cluster.advance(5);
        assertThat(states()).isEqualTo("asleep asleep asleep asleep");
    }

    @Test
    void theSetNumberStaysAwakeAlsoWhenOneOfThemFails() {
        cluster.qmgr("set server srv power_min_awake=2");
        cluster.advance(300);
        assertThat(states()).isEqualTo("asleep asleep up up");

        cluster.momLink("a4").disconnect();
        cluster.advance(300);

        assertThat(states()).isEqualTo("up asleep up down");
        assertThat(switches.log).containsExactly("/sleep a1", "/sleep a2", "/wake a1");
    }

    @Test
    void queuedJobsWakeAsManyNodesAsTheyNeedAllAtOnceAndSaySo() {
        allSleep();
        long[] jobs =
                LongStream.range(0, 5).map(i -> cluster.submit("qa", "ncpus=2")).toArray();

        assertThat(cluster.comment(jobs[4])).isEqualTo(WAKING);
        assertThat(cluster.explain(jobs[0]).toString()).contains("ASLEEP");
        cluster.advance(BOOT_SECONDS + 2);

        assertThat(cluster.states(jobs)).isEqualTo("RRRRR");
        assertThat(switches.log).containsExactlyInAnyOrder("/wake a1", "/wake a2", "/wake a3");
    }

    @Test
    void nodesThatAreAwakeAreUsedBeforeAnyIsWoken() {
        cluster.qmgr("set node a3 poweroff_eligible=false", "set node a4 poweroff_eligible=false");
        cluster.advance(110);
        switches.log.clear();

        long small = cluster.submit("qa", "ncpus=4");
        long wide = cluster.submit("qa", "select=2:ncpus=4");
        assertThat(cluster.nodesOf(small)).containsExactly("a3");
        cluster.advance(BOOT_SECONDS + 3);

        assertThat(cluster.nodesOf(wide)).containsExactly("a1", "a4");
        assertThat(switches.log).containsExactly("/wake a1");
    }

    @Test
    void nothingIsWokenForJobsThatMayNotStart() {
        allSleep();
        cluster.qmgr("set queue qa max_run=[u:bob=1]");
        cluster.submit("qa", "ncpus=5");
        cluster.submitOnly(
                StateMachineFixture.ALICE,
                900,
                "ncpus=4,walltime=900",
                "queue=qa,array_indices_submitted=1-9,max_run_subjobs=1");
        IntStream.range(0, 3)
                .forEach(i -> cluster.submitOnly(StateMachineFixture.BOB, 900, "ncpus=4,walltime=900", "queue=qa"));

        cluster.advance(80);

        assertThat(switches.log).hasSize(2);
        assertThat(cluster.server.view().activeJobs()).hasSize(2);
    }

    @Test
    void aTopJobsNodesSleepMeanwhileAndAreAwakeInTime() {
        cluster.submitOnly(StateMachineFixture.ALICE, 1000, "ncpus=4,walltime=1000", "queue=qa");
        long wide = cluster.submit("qa", "select=4:ncpus=4,walltime=100");

        cluster.advance(939);
        assertThat(states()).isEqualTo("up asleep asleep asleep");
        assertThat(switches.log).hasSize(3);
        cluster.advance(60);
        assertThat(states() + " " + cluster.states(wide)).isEqualTo("up up up up Q");
        cluster.advance(1);

        assertThat(cluster.states(wide)).isEqualTo("R");
    }

    @Test
    void sleepingNodesCanBeReservedAndAreAwakeThroughout() {
        allSleep();
        new ReservationFixture(cluster).reserve("start=500 duration=400 select=2:ncpus=4");

        cluster.advance(439);
        assertThat(switches.log).isEmpty();
        cluster.advance(60);
        assertThat(states()).isEqualTo("up up asleep asleep");
        cluster.advance(400);
        assertThat(switches.log).containsExactly("/wake a1", "/wake a2");
        cluster.advance(110);

        assertThat(states()).isEqualTo("asleep asleep asleep asleep");
    }

    @Test
    void aNodeThatFailsToWakeIsDownAndItsJobGoesElsewhere() {
        allSleep();
        switches.failing.add("/wake a1");
        switches.ineffective.add("/wake a2");
        long job = cluster.submit("qa", "ncpus=4");

        cluster.advance(50);
        assertThat(cluster.comment(job)).isEqualTo(WAKING);
        cluster.advance(20 + BOOT_SECONDS);

        assertThat(cluster.nodesOf(job)).containsExactly("a3");
        assertThat(cluster.server.job(job).runCount()).isEqualTo(1);
        assertThat(states()).isEqualTo("down down up asleep");
        assertThat(fault("a1")).isEqualTo("did not wake: power_wake_command ended with status 1");
        assertThat(fault("a2")).isEqualTo("did not wake: its mom did not connect after 60 s");

        cluster.startMom("a1");
        cluster.runUntilIdle();
        assertThat(states()).startsWith("up");
        assertThat(fault("a1")).isNull();
    }

    @Test
    void aNodeThatFailsToSleepTakesJobsAgain() {
        switches.failing.add("/sleep a1");
        switches.ineffective.add("/sleep a2");

        cluster.advance(170);

        assertThat(states()).isEqualTo("up up asleep asleep");
        assertThat(switches.log).hasSize(4);
        assertThat(fault("a2")).isEqualTo("did not go to sleep: its mom was still connected after 60 s");
        assertThat(cluster.nodesOf(cluster.submit("qa", "select=2:ncpus=4"))).containsExactly("a1", "a2");
    }

    @Test
    void sleepAndWakingOutlastARestart() {
        allSleep();
        cluster.restartServer();
        assertThat(states()).isEqualTo("asleep asleep asleep asleep");
        long job = cluster.submit("qa", "ncpus=4");
        cluster.advance(5);

        cluster.restartServer();
        cluster.advance(BOOT_SECONDS);

        assertThat(cluster.nodesOf(job)).containsExactly("a1");
    }

    @Test
    void aBorrowerWakesTheLendersNode() {
        cluster.addPartition("b", 1);
        cluster.qmgr("set partition a lend_enable=true", "set partition b borrow_enable=true");
        cluster.submit("qb", "ncpus=4");
        allSleep();

        long guest = cluster.submit("qb", "ncpus=4,walltime=100");
        cluster.advance(BOOT_SECONDS + 3);

        assertThat(cluster.nodesOf(guest)).containsExactly("a1");
        assertThat(switches.log).containsExactly("/wake a1");
    }

    @Test
    void turningItOffWakesEveryNode() {
        allSleep();
        assertThat(StateMachineFixture.refusal(() -> cluster.qmgr("unset server srv power_wake_command"))
                        .hint())
                .contains("unset power_idle_time first");

        cluster.qmgr("unset server srv power_idle_time");
        cluster.advance(300);

        assertThat(states()).isEqualTo("up up up up");
    }

    @Test
    void aManagerSetsTheTimesButNotTheCommands() {
        cluster.qmgr("set server srv managers=alice@head");
        cluster.server.qmgr(StateMachineFixture.ALICE, "set server srv power_idle_time=5");

        Stream.of("sleep", "wake")
                .forEach(verb -> assertThat(StateMachineFixture.refusal(() -> cluster.server.qmgr(
                                        StateMachineFixture.ALICE,
                                        "set server srv power_" + verb + "_command=/bin/true"))
                                .code())
                        .isEqualTo(ErrorCode.UNAUTHORIZED));
        Stream.of("ipmitool", "\"/bin/true; reboot\"")
                .forEach(text -> assertThat(StateMachineFixture.refusal(
                                        () -> cluster.qmgr("set server srv power_wake_command=" + text))
                                .code())
                        .isEqualTo(ErrorCode.BAD_VALUE));
    }

    private void allSleep() {
        cluster.advance(110);
        assertThat(states()).isEqualTo("asleep asleep asleep asleep");
        switches.log.clear();
    }

    private String states() {
        return cluster.server
                .view()
                .nodes()
                .limit(4)
                .map(node -> node.condition().text())
                .collect(Collectors.joining(" "));
    }

    private String fault(String node) {
        return cluster.server.view().node(node).orElseThrow().power().fault();
    }
}
