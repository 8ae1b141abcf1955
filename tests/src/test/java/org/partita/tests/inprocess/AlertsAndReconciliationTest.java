package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.core.job.ExitStatus;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.JobControl;
import org.partita.tests.simulation.InProcessCluster;

class AlertsAndReconciliationTest {
    private final InProcessCluster cluster = new InProcessCluster();
    private final StateMachineFixture server = cluster.server;

    @BeforeEach
    void twoNodes() {
        cluster.addPartition("a", 2);
    }

    @Test
    void aNodeThatStaysDownIsToldOnceAndEndsByItself() {
        cluster.momLink("a1").disconnect();
        cluster.advance(55);
        assertThat(cluster.alerts()).isEmpty();
        cluster.advance(1500);
        assertThat(cluster.alerts()).extracting(Alert::summary).containsExactly("Nodes are down: a1");
        cluster.startMom("a1");
        cluster.advance(35);
        assertThat(cluster.alerts()).isEmpty();
        assertThat(news()).containsExactly("RAISED NODE_DOWN", "ENDED NODE_DOWN");
    }

    @Test
    void nodesThatAreKnownToBeAwayRaiseNothing() {
        cluster.qmgr("create node unseen", "set node a1 state=offline");
        cluster.momLink("a1").disconnect();
        cluster.advance(100);
        assertThat(news()).isEmpty();
    }

    @Test
    void sleepingNodesRaiseNothing() {
        cluster.qmgr(
                "set node a1 poweroff_eligible=true",
                "set node a2 poweroff_eligible=true",
                "set server default power_idle_time=10 power_sleep_command=/sleep power_wake_command=/wake");
        cluster.advance(300);
        assertThat(server.view().nodes())
                .allMatch(node -> !node.up() && node.power().isAsleep());
        assertThat(cluster.checkConfig()).allMatch(finding -> !finding.subject().equals("queue qa"));
        cluster.submit("qa", "select=2:ncpus=4");
        cluster.advance(300);
        assertThat(news()).isEmpty();
    }

    @Test
    void aSchedulerIsMissedUnlessItWasTurnedOff() {
        cluster.schedLink("sa").disconnect();
        cluster.submit("qa", "ncpus=1");
        cluster.advance(200);
        assertThat(cluster.alerts()).extracting(Alert::summary).containsExactly("Schedulers are down: sa");
        cluster.qmgr("set sched sa scheduling=false");
        cluster.advance(200);
        assertThat(news()).containsExactly("RAISED SCHEDULER_DOWN", "ENDED SCHEDULER_DOWN");
    }

    @Test
    void aLostDatabaseIsOneAlert() {
        server.store.pauseCommits();
        server.writer.renewLease();
        server.store.failCommit(false);
        cluster.schedLink("sa").disconnect();
        IntStream.range(0, 100).forEach(second -> cluster.tick());
        assertThat(news()).containsExactly("RAISED DATABASE_AWAY");
    }

    @Test
    void aSchedulerThatMissedAJobOrAnEndIsSetRight() {
        cluster.allowFaults();
        long first = cluster.submitOnly(StateMachineFixture.ALICE, 1000, "select=2:ncpus=4", "queue=qa");
        cluster.schedLink("sa").dropAll();
        cluster.advance(80);
        assertThat(cluster.states(first)).isEqualTo("Q");
        cluster.advance(15);
        assertThat(cluster.states(first)).isEqualTo("R");

        long second = cluster.submit("qa", "ncpus=3");
        cluster.schedLink("sa").setFrozen(true);
        cluster.advance(1000);
        cluster.schedLink("sa").dropAll();
        cluster.schedLink("sa").setFrozen(false);
        cluster.advance(200);
        assertThat(cluster.states(first, second)).isEqualTo("FR");
        assertThat(cluster.activeServer()
                        .alertMessages
                        .get(2)
                        .alert()
                        .cases()
                        .get(0)
                        .detail())
                .startsWith("job " + second + ".srv could start on a1");
        assertThat(news()).hasSize(4).allMatch(line -> line.endsWith("IDLE_WHILE_JOBS_WAIT"));
    }

    @Test
    void idleNodesWithNoSchedulerAreAnAlert() {
        cluster.allowFaults();
        cluster.qmgr("delete sched sa");
        cluster.submit("qa", "ncpus=1");
        cluster.advance(95);
        assertThat(cluster.alerts().get(0).cases().get(0).detail()).endsWith("Partition a has no scheduler");
    }

    @Test
    void drainingLimitsHoldsAndStoppedQueuesRaiseNothing() {
        server.createQueue("limited", "partition=a max_run=[o:PBS_ALL=0]");
        server.createQueue("stopped", "partition=a started=false");
        cluster.qmgr("set sched sa job_sort_formula=ncpus job_sort_formula_threshold=1");
        long running = cluster.submit("qa", "ncpus=4,walltime=1000");
        long top = cluster.submit("qa", "select=2:ncpus=4,walltime=100");
        long tooLong = cluster.submit("qa", "ncpus=2,walltime=5000");
        long limited = cluster.submit("limited", "ncpus=2,walltime=10");
        long stopped = cluster.submit("stopped", "ncpus=2,walltime=10");
        long unworthy = cluster.submit("qa", "ncpus=1,walltime=10");
        long tooLarge = cluster.submit("qa", "ncpus=5");
        long held = cluster.submitOnly(StateMachineFixture.ALICE, 1, "ncpus=2", "queue=qa,Hold_Types=u");
        cluster.advance(400);
        assertThat(cluster.states(running, top, tooLong, limited, stopped, unworthy, tooLarge, held))
                .isEqualTo("RQQQQQQH");
        assertThat(news()).isEmpty();
    }

    @Test
    void aStartThatNeverArrivedIsSentAgain() {
        long job = withMessagesLost(() -> cluster.submit("qa", "select=vnode=a1"));
        assertThat(cluster.runsOn("a1")).isEmpty();
        awaitRepair("had not reached the mom");
        assertThat(cluster.runsOn("a1")).containsExactly(server.job(job).runId());
        assertThat(server.job(job).runCount()).isEqualTo(1);
        cluster.advance(605);
        assertThat(news()).containsExactly("RAISED RUNS_DIFFERED", "ENDED RUNS_DIFFERED");
    }

    @Test
    void anEndThatWasNeverHeardIsTakenIn() {
        long job = cluster.submitOnly(StateMachineFixture.ALICE, 2, "select=vnode=a1", "queue=qa");
        cluster.runUntilIdle();
        withMessagesLost(() -> {
            cluster.advance(3);
            return job;
        });
        assertThat(cluster.states(job)).isEqualTo("R");
        awaitRepair("had ended");
        assertThat(server.outcome(job).exitStatus()).isZero();
    }

    @Test
    void aRunThatTheServerGaveUpIsKilled() {
        long job = cluster.submit("qa", "select=vnode=a1");
        withMessagesLost(() -> server.control(StateMachineFixture.ROOT, new JobControl.Delete(true, false), job));
        assertThat(cluster.runsOn("a1")).hasSize(1);
        awaitRepair("was killed");
        assertThat(cluster.runsOn("a1")).isEmpty();
    }

    @Test
    void aLostStopIsSentAgain() {
        long job = cluster.submit("qa", "select=vnode=a1");
        withMessagesLost(() -> server.control(StateMachineFixture.ALICE, new JobControl.Delete(false, false), job));
        awaitRepair("the order was sent again");
        cluster.advance(10);
        assertThat(cluster.states(job)).isEqualTo("F");
    }

    @Test
    void aRunThatItsMomHasLostIsNotStartedTwice() {
        cluster.allowFaults();
        long job = cluster.submitOnly(StateMachineFixture.ALICE, 1000, "select=vnode=a1", "queue=qa,Rerunable=false");
        cluster.runUntilIdle();
        cluster.forgetRunsOn("a1");
        awaitRepair("was gone from the mom");
        assertThat(cluster.comment(job)).contains("node a1 lost track of it");
        assertThat(server.outcome(job).exitStatus()).isEqualTo(ExitStatus.NODE_FAILED);
    }

    @Test
    void rollsThatCrossOrdersRepairNothing() {
        Random random = new Random(7);
        for (int second = 0; second < 600; second++) {
            if (second % 3 == 0) {
                cluster.submitOnly(
                        StateMachineFixture.ALICE,
                        1 + random.nextInt(8),
                        "select=" + (1 + random.nextInt(2)) + ":ncpus=1,place=scatter",
                        "queue=qa");
            }
            cluster.tick();
            IntStream.range(0, random.nextInt(200)).forEach(step -> cluster.stepRandomly(random));
        }
        assertThat(server.job(100).outcome()).isPresent();
        assertThat(news()).isEmpty();
    }

    /** Runs the action while every message between the server and node a1 is lost. */
    private <T> T withMessagesLost(Supplier<T> action) {
        cluster.allowFaults();
        cluster.momLink("a1").setFrozen(true);
        T result = action.get();
        cluster.momLink("a1").dropAll();
        cluster.momLink("a1").setFrozen(false);
        return result;
    }

    private void awaitRepair(String words) {
        cluster.advance(65);
        assertThat(cluster.alerts()).singleElement().satisfies(alert -> {
            assertThat(alert.kind()).isEqualTo(AlertKind.RUNS_DIFFERED);
            assertThat(alert.cases().get(0).detail()).contains(words);
        });
    }

    private List<String> news() {
        return cluster.activeServer().alertMessages.stream()
                .map(each -> each.state() + " " + each.alert().kind())
                .toList();
    }
}
