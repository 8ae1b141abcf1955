package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;
import static org.partita.server.StateMachineFixture.refusal;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.JobIds;
import org.partita.server.StateMachineFixture;
import org.partita.server.config.FirstPassBarrier;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.MoveJob;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.server.job.command.RerunJob;
import org.partita.server.job.command.RunJobNow;
import org.partita.server.job.command.RunJobOnNodes;
import org.partita.server.job.command.SwapJobOrder;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Tests what qalter, qmove, qorder, qrerun, qsig and qrun do to jobs under real schedulers. */
class JobControlSchedulingTest {
    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);

    @BeforeEach
    void addPartition() {
        cluster.addPartition("a", 1);
    }

    @Test
    void aMovedJobTakesTheDefaultsAndTheSchedulerOfItsNewQueue() {
        cluster.addPartition("b", 1);
        cluster.qmgr(
                "set queue qa resources_default.walltime=60",
                "set queue qb resources_default.walltime=120 resources_max.ncpus=2");
        long running = cluster.submit("qa", "ncpus=4");
        long small = cluster.submit("qa", "ncpus=2");
        long large = cluster.submit("qa", "ncpus=3");
        assertThat(control(ALICE, new MoveJob("qb"), running)).containsExactly(ErrorCode.BAD_STATE);
        assertThat(control(ALICE, new MoveJob("qb"), large)).containsExactly(ErrorCode.RESOURCE_LIMIT);
        assertThat(control(ALICE, new MoveJob("qb"), small)).isEmpty();
        assertThat(cluster.nodesOf(small)).containsExactly("b1");
        assertThat(cluster.server.job(small).request().walltimeOrDefault()).isEqualTo(120);
    }

    @Test
    void jobsMoveIntoAndOutOfAReservationThatAdmitsTheirOwner() {
        String reservation = reservations.reserve("start=5 duration=600 select=1:ncpus=4");
        long job = cluster.submit("qa", "walltime=60");
        long stranger = cluster.submitOnly(BOB, 60, "walltime=60", "queue=qa");
        assertThat(control(BOB, new MoveJob(reservation), stranger)).isNotEmpty();
        assertThat(control(ALICE, new MoveJob(reservation), job)).isEmpty();
        assertThat(control(ALICE, new MoveJob("qa"), job)).isEmpty();
        cluster.advance(6);
        assertThat(cluster.states(job)).isEqualTo("Q");
        control(ALICE, new MoveJob(reservation), job);
        assertThat(cluster.states(job, stranger)).isEqualTo("RQ");
        control(ROOT, OperatorSuspension.SUSPEND, job);
        control(ROOT, OperatorSuspension.RESUME, job);
        assertThat(cluster.states(job)).isEqualTo("R");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ncpus=4", "ncpus=3"})
    void swappedJobsStartInTheirNewOrder(String last) {
        long running = cluster.submit("qa", "ncpus=4");
        long[] jobs = {cluster.submit("qa", "ncpus=4"), cluster.submit("qa", "ncpus=4"), cluster.submit("qa", last)};
        assertThat(refusal(() -> cluster.server.run(new SwapJobOrder(ALICE, running, jobs[0], false)))
                        .code())
                .isEqualTo(ErrorCode.BAD_STATE);
        assertThat(refusal(() -> cluster.server.run(new SwapJobOrder(BOB, jobs[0], jobs[2], false)))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
        cluster.server.run(new SwapJobOrder(ALICE, jobs[0], jobs[2], false));
        control(ALICE, new JobControl.Delete(true, false), running);
        assertThat(cluster.states(jobs)).isEqualTo("QQR");
        control(ALICE, new JobControl.Delete(true, false), jobs[2]);
        assertThat(cluster.states(jobs)).isEqualTo("QRF");
    }

    @Test
    void aSuspendedJobStaysSoUntilItIsReleasedAndHasRoom() {
        long job = cluster.submit("qa", "ncpus=4");
        assertThat(control(ALICE, OperatorSuspension.SUSPEND, job)).containsExactly(ErrorCode.UNAUTHORIZED);
        assertThat(control(ROOT, OperatorSuspension.RESUME, job)).containsExactly(ErrorCode.BAD_STATE);
        control(ROOT, OperatorSuspension.SUSPEND, job);
        cluster.restartServer();
        assertThat(cluster.comment(job)).endsWith("was suspended by root@head");
        long other = cluster.submit("qa", "ncpus=4");
        control(ROOT, OperatorSuspension.RESUME, job);
        assertThat(cluster.states(job, other)).isEqualTo("SR");
        control(ALICE, new JobControl.Delete(true, false), other);
        assertThat(cluster.states(job)).isEqualTo("R");
    }

    @Test
    void onlyForceRerunsAJobThatIsNotRerunnable() {
        long job = cluster.submit("qa", "");
        assertThat(control(ALICE, new RerunJob(false), job)).containsExactly(ErrorCode.UNAUTHORIZED);
        control(ROOT, new RerunJob(false), job);
        cluster.advance(11);
        control(ALICE, new AlterJob(Map.of("Rerunable", "n"), null), job);
        assertThat(control(ROOT, new RerunJob(false), job)).containsExactly(ErrorCode.NOT_RERUNNABLE);
        control(ROOT, new RerunJob(true), job);
        assertThat(cluster.server.job(job).runCount()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"S,SR", "R,QR", "D,FR"})
    void aJobThatIsRunPassesLimitsAndPreempts(String order, String states) {
        long victim = cluster.submit("qa", "ncpus=4");
        cluster.qmgr(
                "set queue qa max_run=[o:PBS_ALL=0] started=false",
                "set sched sa scheduling=false preempt_order=" + order);
        long job = cluster.submit("qa", "ncpus=2");
        cluster.qrun(job);
        assertThat(cluster.states(victim, job)).isEqualTo(states);
    }

    @Test
    void aJobThatCannotBeRunIsToldWhy() {
        long job = cluster.submit("qa", "ncpus=99");
        assertThat(refusal(() -> cluster.qrun(job)))
                .hasMessage("Insufficient amount of resource: ncpus (R: 99 A: 4 T: 4)");
        assertThat(control(ALICE, new RunJobNow.Precheck(passed -> {}), job)).containsExactly(ErrorCode.UNAUTHORIZED);
        cluster.qmgr("create queue router queue_type=route route_destinations=qa enabled=true started=false");
        assertThat(control(ROOT, new RunJobOnNodes("a1"), cluster.submit("router", "")))
                .containsExactly(ErrorCode.BAD_STATE);
    }

    @Test
    void namedNodesMayBeOfflineButNotAnotherPartitions() {
        cluster.addPartition("b", 1);
        cluster.qmgr("set node a1 state=offline");
        long job = cluster.submit("qa", "select=2:ncpus=1");
        assertThat(control(ROOT, new RunJobOnNodes("b1"), job)).containsExactly(ErrorCode.NO_ROOM);
        assertThat(control(ROOT, new RunJobOnNodes("(a1+b1)"), job)).containsExactly(ErrorCode.BAD_VALUE);
        assertThat(control(ROOT, new RunJobOnNodes("(a1:ncpus=3) + (a1)"), job)).isEmpty();
        assertThat(cluster.server.job(job).activeRun().orElseThrow().placement().execVnode())
                .isEqualTo("(a1:ncpus=3)+(a1:ncpus=1)");
    }

    @Test
    void aLongerWalltimeMayNotReachIntoAReservation() {
        long job = cluster.submit("qa", "ncpus=4,walltime=60");
        reservations.reserve("start=100 duration=60 select=1:ncpus=4");
        assertThat(control(ROOT, new AlterJob(null, Map.of("walltime", "200")), job))
                .containsExactly(ErrorCode.NO_ROOM);
        assertThat(control(ROOT, new AlterJob(null, Map.of("walltime", "90")), job))
                .isEmpty();
    }

    @Test
    void aJobBecomesAReservationOrSaysWhyNot() {
        long job = cluster.submitOnly(ALICE, 60, "walltime=60", "queue=qa,create_resv_from_job=true");
        cluster.advance(2);
        assertThat(reservations.exists(cluster.server.job(job).queue())).isTrue();
        cluster.qmgr("set server default resv_enable=false");
        long refused = cluster.submitOnly(ALICE, 60, "walltime=60", "queue=qa,create_resv_from_job=true");
        cluster.advance(2);
        assertThat(cluster.comment(refused)).contains("got no reservation", "resv_enable");
    }

    @Test
    void subjobsRunOutOfTurnAndPastTheirCap() {
        long array = cluster.submitOnly(ALICE, 60, "", "queue=qa,array_indices_submitted=1-3,max_run_subjobs=0");
        assertThat(control(ROOT, new RunJobOnNodes("a1"), array)).containsExactly(ErrorCode.INVALID_REQUEST);
        assertThat(control(ROOT, OperatorSuspension.SUSPEND, JobIds.subjob(array, 1)))
                .containsExactly(ErrorCode.BAD_STATE);
        cluster.qrun(JobIds.subjob(array, 2));
        control(ROOT, new RunJobOnNodes("a1"), JobIds.subjob(array, 3));
        assertThat(cluster.states(JobIds.subjob(array, 2), JobIds.subjob(array, 3)))
                .isEqualTo("RR");
        assertThat(cluster.server.job(array).instanceCount()).isEqualTo(1);
        assertThat(control(ALICE, new MoveJob("workq"), array)).containsExactly(ErrorCode.BAD_STATE);
    }

    @ParameterizedTest
    @CsvSource({"S, S, 0", "R, Q, 0", "D, X, 1"})
    void aSubjobPreemptsAnotherOfItsArrayAndTheArrayKnowsOfIt(String order, String victimState, int status) {
        cluster.qmgr("set sched sa preempt_order=" + order);
        long array = cluster.submitOnly(ALICE, 1000, "ncpus=4", "queue=qa,array_indices_submitted=1-3");
        cluster.runUntilIdle();
        cluster.qrun(JobIds.subjob(array, 3));
        cluster.advance(RunClaim.reclaimTime(cluster.server.job(JobIds.subjob(array, 1))) - cluster.server.now() + 1);
        assertThat(cluster.states(JobIds.subjob(array, 1), JobIds.subjob(array, 3)))
                .isEqualTo(victimState + "R");
        assertThat(cluster.server.job(array).members().status()).isEqualTo(status);
    }

    @Test
    void schedulingIsTurnedOffOnlyAfterOnePassOrWhenTheSchedulerStaysAway() {
        FirstPassBarrier passes =
                new FirstPassBarrier(cluster.activeServer().assembly.kernel.scheds(), cluster.activeServer().timers);
        cluster.server.writer.addObserver(passes);
        List<AttributeEdit> off = List.of(AttributeEdit.set("scheduling", "false"));
        cluster.qmgr("set sched sa scheduling=false");
        long first = cluster.submit("qa", "ncpus=1");

        cluster.server.qmgr("set sched sa scheduling=true");
        passes.awaitBeforeEdit(ObjectKind.SCHED, "sa", off)
                .onSuccess(passed -> cluster.server.writer.execute(
                        StateMachineFixture.configure(ROOT, "set sched sa scheduling=false")));
        cluster.runUntilIdle();
        assertThat(cluster.states(first, cluster.submit("qa", "ncpus=1"))).isEqualTo("RQ");

        cluster.qmgr("create sched absent scheduling=true");
        Future<?> wait = passes.awaitBeforeEdit(ObjectKind.SCHED, "absent", off);
        assertThat(passes.awaitBeforeEdit(ObjectKind.SERVER, "default", off).succeeded())
                .isTrue();
        assertThat(wait.isComplete()).isFalse();
        cluster.advance(FirstPassBarrier.TIMEOUT.toSeconds());
        assertThat(wait.succeeded()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"LOW, b1 b2 b3 b1", "HIGH, b1 b1 b1 b1"})
    void nodesAreSortedByTheirLastUse(String direction, String nodes) {
        cluster.addPartition("b", 3);
        cluster.qmgr("set sched sb node_sort_key=\"last_used_time " + direction + "\"");
        for (String node : nodes.split(" ", -1)) {
            long job = cluster.submitOnly(ALICE, 2, "ncpus=1", "queue=qb");
            cluster.runUntilIdle();
            assertThat(cluster.nodesOf(job)).containsExactly(node);
            cluster.advance(4);
            // A configuration change must not make the scheduler forget when each node was last used.
            cluster.qmgr("set queue qb comment=" + job);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "preempt_priority HIGH, QR",
        "preempt_priority LOW, RQ",
        "fair_share_perc HIGH, QR",
        "Fair_Share_Perc LOW, RQ"
    })
    void jobsAreSortedByOpenPbsKeys(String key, String states) {
        cluster.server.createQueue("express", "partition=a", "Priority=200");
        cluster.qmgr(
                "set sched sa scheduling=false preemptive_sched=false by_queue=false job_sort_key=\"" + key + "\"",
                "set sched sa resource_group=\"alice 1 root 10,bob 2 root 90\"");
        long plain = cluster.submit("qa", "ncpus=4");
        long favoured = cluster.submitOnly(BOB, 60, "ncpus=4", "queue=express");
        cluster.qmgr("set sched sa scheduling=true");
        assertThat(cluster.states(plain, favoured)).isEqualTo(states);
    }

    private List<ErrorCode> control(AuthenticatedCaller caller, JobControl.Operation operation, long job) {
        List<ErrorCode> refusals = cluster.server.control(caller, operation, job);
        cluster.runUntilIdle();
        return refusals;
    }
}
