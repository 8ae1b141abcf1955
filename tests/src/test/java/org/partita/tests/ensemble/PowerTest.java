package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.ensemble.FakeSwitches.BOOT_SECONDS;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.error.ErrorCode;
import org.partita.server.TestServer;

/** Nodes sleep after 100 seconds, and may take 60 to wake. */
class PowerTest {
    private static final String WAKING = "Not Running: Waiting for sleeping nodes to wake";

    private final Ensemble cluster = new Ensemble();
    private final FakeSwitches switches = cluster.switches;

    PowerTest() {
        cluster.partition("a", 4);
        IntStream.rangeClosed(1, 4).forEach(i -> cluster.qmgr("set node a" + i + " poweroff_eligible=true"));
        cluster.qmgr(
                "set server srv power_sleep_command=/sleep power_wake_command=/wake power_idle_time=100 power_wake_time=60");
    }

    @Test
    void idleNodesSleepAfterTheSetTimeAndOthersDoNot() {
        cluster.submit("qa", "ncpus=1");
        cluster.qmgr("set node a2 poweroff_eligible=false", "set node a3 state=offline");

        cluster.pass(100);
        assertThat(switches.log).isEmpty();
        cluster.pass(2);

        assertThat(states()).isEqualTo("up up offline asleep");
        assertThat(switches.log).containsExactly("/sleep a4");
    }

    @Test
    void aRestoredCopyRunsNoCommandUntilItIsLive() {
        cluster.qmgr("set server srv restored_copy=true");
        cluster.pass(300);
        assertThat(switches.log).isEmpty();

        cluster.qmgr("set server srv restored_copy=false");
        cluster.pass(5);

        assertThat(switches.log).hasSize(4);
    }

    @Test
    void theServersOwnHostNeverSleeps() {
        cluster.server.nodes("head");
        cluster.qmgr("set node head poweroff_eligible=true");

        cluster.pass(110);

        assertThat(switches.log).hasSize(4).doesNotContain("/sleep head");
    }

    @Test
    void aShortJobStartsItsNodesIdleTimeAgain() {
        cluster.pass(50);
        cluster.post(TestServer.ALICE, 0, "ncpus=1", "queue=qa");
        cluster.pass(100);
        assertThat(states()).isEqualTo("up asleep asleep asleep");
        cluster.pass(5);
        assertThat(states()).isEqualTo("asleep asleep asleep asleep");
    }

    @Test
    void theSetNumberStaysAwakeAlsoWhenOneOfThemFails() {
        cluster.qmgr("set server srv power_min_awake=2");
        cluster.pass(300);
        assertThat(states()).isEqualTo("asleep asleep up up");

        cluster.mom("a4").cut();
        cluster.pass(300);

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
        cluster.pass(BOOT_SECONDS + 2);

        assertThat(cluster.states(jobs)).isEqualTo("RRRRR");
        assertThat(switches.log).containsExactlyInAnyOrder("/wake a1", "/wake a2", "/wake a3");
    }

    @Test
    void nodesThatAreAwakeAreUsedBeforeAnyIsWoken() {
        cluster.qmgr("set node a3 poweroff_eligible=false", "set node a4 poweroff_eligible=false");
        cluster.pass(110);
        switches.log.clear();

        long small = cluster.submit("qa", "ncpus=4");
        long wide = cluster.submit("qa", "select=2:ncpus=4");
        assertThat(cluster.nodesOf(small)).containsExactly("a3");
        cluster.pass(BOOT_SECONDS + 3);

        assertThat(cluster.nodesOf(wide)).containsExactly("a1", "a4");
        assertThat(switches.log).containsExactly("/wake a1");
    }

    @Test
    void nothingIsWokenForJobsThatMayNotStart() {
        allSleep();
        cluster.qmgr("set queue qa max_run=[u:bob=1]");
        cluster.submit("qa", "ncpus=5");
        cluster.post(
                TestServer.ALICE,
                900,
                "ncpus=4,walltime=900",
                "queue=qa,array_indices_submitted=1-9,max_run_subjobs=1");
        IntStream.range(0, 3).forEach(i -> cluster.post(TestServer.BOB, 900, "ncpus=4,walltime=900", "queue=qa"));

        cluster.pass(80);

        assertThat(switches.log).hasSize(2);
        assertThat(cluster.server.view().activeJobs()).hasSize(2);
    }

    @Test
    void aTopJobsNodesSleepMeanwhileAndAreAwakeInTime() {
        cluster.post(TestServer.ALICE, 1000, "ncpus=4,walltime=1000", "queue=qa");
        long wide = cluster.submit("qa", "select=4:ncpus=4,walltime=100");

        cluster.pass(939);
        assertThat(states()).isEqualTo("up asleep asleep asleep");
        assertThat(switches.log).hasSize(3);
        cluster.pass(60);
        assertThat(states() + " " + cluster.states(wide)).isEqualTo("up up up up Q");
        cluster.pass(1);

        assertThat(cluster.states(wide)).isEqualTo("R");
    }

    @Test
    void sleepingNodesCanBeReservedAndAreAwakeThroughout() {
        allSleep();
        new Reserving(cluster).confirmed("start=500 duration=400 select=2:ncpus=4");

        cluster.pass(439);
        assertThat(switches.log).isEmpty();
        cluster.pass(60);
        assertThat(states()).isEqualTo("up up asleep asleep");
        cluster.pass(400);
        assertThat(switches.log).containsExactly("/wake a1", "/wake a2");
        cluster.pass(110);

        assertThat(states()).isEqualTo("asleep asleep asleep asleep");
    }

    @Test
    void aNodeThatFailsToWakeIsDownAndItsJobGoesElsewhere() {
        allSleep();
        switches.failing.add("/wake a1");
        switches.idle.add("/wake a2");
        long job = cluster.submit("qa", "ncpus=4");

        cluster.pass(50);
        assertThat(cluster.comment(job)).isEqualTo(WAKING);
        cluster.pass(20 + BOOT_SECONDS);

        assertThat(cluster.nodesOf(job)).containsExactly("a3");
        assertThat(cluster.server.job(job).runCount()).isEqualTo(1);
        assertThat(states()).isEqualTo("down down up asleep");
        assertThat(fault("a1")).isEqualTo("did not wake: power_wake_command ended with status 1");
        assertThat(fault("a2")).isEqualTo("did not wake: its mom did not connect after 60 s");

        cluster.startMom("a1");
        cluster.settle();
        assertThat(states()).startsWith("up");
        assertThat(fault("a1")).isNull();
    }

    @Test
    void aNodeThatFailsToSleepTakesJobsAgain() {
        switches.failing.add("/sleep a1");
        switches.idle.add("/sleep a2");

        cluster.pass(170);

        assertThat(states()).isEqualTo("up up asleep asleep");
        assertThat(switches.log).hasSize(4);
        assertThat(fault("a2")).isEqualTo("did not go to sleep: its mom was still connected after 60 s");
        assertThat(cluster.nodesOf(cluster.submit("qa", "select=2:ncpus=4"))).containsExactly("a1", "a2");
    }

    @Test
    void sleepAndWakingOutlastARestart() {
        allSleep();
        cluster.restart();
        assertThat(states()).isEqualTo("asleep asleep asleep asleep");
        long job = cluster.submit("qa", "ncpus=4");
        cluster.pass(5);

        cluster.restart();
        cluster.pass(BOOT_SECONDS);

        assertThat(cluster.nodesOf(job)).containsExactly("a1");
    }

    @Test
    void aBorrowerWakesTheLendersNode() {
        cluster.partition("b", 1);
        cluster.qmgr("set partition a lend_enable=true", "set partition b borrow_enable=true");
        cluster.submit("qb", "ncpus=4");
        allSleep();

        long guest = cluster.submit("qb", "ncpus=4,walltime=100");
        cluster.pass(BOOT_SECONDS + 3);

        assertThat(cluster.nodesOf(guest)).containsExactly("a1");
        assertThat(switches.log).containsExactly("/wake a1");
    }

    @Test
    void turningItOffWakesEveryNode() {
        allSleep();
        assertThat(TestServer.refusal(() -> cluster.qmgr("unset server srv power_wake_command"))
                        .hint())
                .contains("unset power_idle_time first");

        cluster.qmgr("unset server srv power_idle_time");
        cluster.pass(300);

        assertThat(states()).isEqualTo("up up up up");
    }

    @Test
    void aManagerSetsTheTimesButNotTheCommands() {
        cluster.qmgr("set server srv managers=alice@head");
        cluster.server.qmgr(TestServer.ALICE, "set server srv power_idle_time=5");

        Stream.of("sleep", "wake")
                .forEach(verb -> assertThat(TestServer.refusal(() -> cluster.server.qmgr(
                                        TestServer.ALICE, "set server srv power_" + verb + "_command=/bin/true"))
                                .code())
                        .isEqualTo(ErrorCode.UNAUTHORIZED));
        Stream.of("ipmitool", "\"/bin/true; reboot\"")
                .forEach(text -> assertThat(
                                TestServer.refusal(() -> cluster.qmgr("set server srv power_wake_command=" + text))
                                        .code())
                        .isEqualTo(ErrorCode.BAD_VALUE));
    }

    private void allSleep() {
        cluster.pass(110);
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
