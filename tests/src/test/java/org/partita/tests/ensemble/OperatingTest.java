package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.BOB;
import static org.partita.server.TestServer.ROOT;
import static org.partita.server.TestServer.refusal;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.JobIds;
import org.partita.server.TestServer;
import org.partita.server.link.FirstPasses;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.Alter;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.Move;
import org.partita.server.machine.job.Rerun;
import org.partita.server.machine.job.RunNow;
import org.partita.server.machine.job.RunOn;
import org.partita.server.machine.job.Suspension;
import org.partita.server.machine.job.Swap;

/** What qalter, qmove, qorder, qrerun, qsig and qrun do to jobs under real schedulers. */
class OperatingTest {
    private final Ensemble ensemble = new Ensemble();
    private final Reserving reserving = new Reserving(ensemble);

    @BeforeEach
    void addPartition() {
        ensemble.partition("a", 1);
    }

    @Test
    void aMovedJobTakesTheDefaultsAndTheSchedulerOfItsNewQueue() {
        ensemble.partition("b", 1);
        ensemble.qmgr(
                "set queue qa resources_default.walltime=60",
                "set queue qb resources_default.walltime=120 resources_max.ncpus=2");
        long running = ensemble.submit("qa", "ncpus=4");
        long small = ensemble.submit("qa", "ncpus=2");
        long large = ensemble.submit("qa", "ncpus=3");
        assertThat(control(ALICE, new Move("qb"), running)).containsExactly(ErrorCode.BAD_STATE);
        assertThat(control(ALICE, new Move("qb"), large)).containsExactly(ErrorCode.RESOURCE_LIMIT);
        assertThat(control(ALICE, new Move("qb"), small)).isEmpty();
        assertThat(ensemble.nodesOf(small)).containsExactly("b1");
        assertThat(ensemble.server.job(small).request().longestSeconds()).isEqualTo(120);
    }

    @Test
    void jobsMoveIntoAndOutOfAReservationThatAdmitsTheirOwner() {
        String reservation = reserving.confirmed("start=5 duration=600 select=1:ncpus=4");
        long job = ensemble.submit("qa", "walltime=60");
        long stranger = ensemble.post(BOB, 60, "walltime=60", "queue=qa");
        assertThat(control(BOB, new Move(reservation), stranger)).isNotEmpty();
        assertThat(control(ALICE, new Move(reservation), job)).isEmpty();
        assertThat(control(ALICE, new Move("qa"), job)).isEmpty();
        ensemble.pass(6);
        assertThat(ensemble.states(job)).isEqualTo("Q");
        control(ALICE, new Move(reservation), job);
        assertThat(ensemble.states(job, stranger)).isEqualTo("RQ");
        control(ROOT, Suspension.BEGIN, job);
        control(ROOT, Suspension.END, job);
        assertThat(ensemble.states(job)).isEqualTo("R");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ncpus=4", "ncpus=3"})
    void swappedJobsStartInTheirNewOrder(String last) {
        long running = ensemble.submit("qa", "ncpus=4");
        long[] jobs = {ensemble.submit("qa", "ncpus=4"), ensemble.submit("qa", "ncpus=4"), ensemble.submit("qa", last)};
        assertThat(refusal(() -> ensemble.server.run(new Swap(ALICE, running, jobs[0], false)))
                        .code())
                .isEqualTo(ErrorCode.BAD_STATE);
        assertThat(refusal(() -> ensemble.server.run(new Swap(BOB, jobs[0], jobs[2], false)))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
        ensemble.server.run(new Swap(ALICE, jobs[0], jobs[2], false));
        control(ALICE, new JobControl.Delete(true, false), running);
        assertThat(ensemble.states(jobs)).isEqualTo("QQR");
        control(ALICE, new JobControl.Delete(true, false), jobs[2]);
        assertThat(ensemble.states(jobs)).isEqualTo("QRF");
    }

    @Test
    void aSuspendedJobStaysSoUntilItIsReleasedAndHasRoom() {
        long job = ensemble.submit("qa", "ncpus=4");
        assertThat(control(ALICE, Suspension.BEGIN, job)).containsExactly(ErrorCode.UNAUTHORIZED);
        assertThat(control(ROOT, Suspension.END, job)).containsExactly(ErrorCode.BAD_STATE);
        control(ROOT, Suspension.BEGIN, job);
        ensemble.restart();
        assertThat(ensemble.comment(job)).endsWith("was suspended by root@head");
        long other = ensemble.submit("qa", "ncpus=4");
        control(ROOT, Suspension.END, job);
        assertThat(ensemble.states(job, other)).isEqualTo("SR");
        control(ALICE, new JobControl.Delete(true, false), other);
        assertThat(ensemble.states(job)).isEqualTo("R");
    }

    @Test
    void onlyForceRerunsAJobThatIsNotRerunnable() {
        long job = ensemble.submit("qa", "");
        assertThat(control(ALICE, new Rerun(false), job)).containsExactly(ErrorCode.UNAUTHORIZED);
        control(ROOT, new Rerun(false), job);
        ensemble.pass(11);
        control(ALICE, new Alter(Map.of("Rerunable", "n"), null), job);
        assertThat(control(ROOT, new Rerun(false), job)).containsExactly(ErrorCode.NOT_RERUNNABLE);
        control(ROOT, new Rerun(true), job);
        assertThat(ensemble.server.job(job).runCount()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"S,SR", "R,QR", "D,FR"})
    void aJobThatIsRunPassesLimitsAndPreempts(String order, String states) {
        long victim = ensemble.submit("qa", "ncpus=4");
        ensemble.qmgr(
                "set queue qa max_run=[o:PBS_ALL=0] started=false",
                "set sched sa scheduling=false preempt_order=" + order);
        long job = ensemble.submit("qa", "ncpus=2");
        ensemble.run(job);
        assertThat(ensemble.states(victim, job)).isEqualTo(states);
    }

    @Test
    void aJobThatCannotBeRunIsToldWhy() {
        long job = ensemble.submit("qa", "ncpus=99");
        assertThat(refusal(() -> ensemble.run(job)))
                .hasMessage("Insufficient amount of resource: ncpus (R: 99 A: 4 T: 4)");
        assertThat(control(ALICE, new RunNow.Wanted(passed -> {}), job)).containsExactly(ErrorCode.UNAUTHORIZED);
        ensemble.qmgr("create queue router queue_type=route route_destinations=qa enabled=true started=false");
        assertThat(control(ROOT, new RunOn("a1"), ensemble.submit("router", "")))
                .containsExactly(ErrorCode.BAD_STATE);
    }

    @Test
    void namedNodesMayBeOfflineButNotAnotherPartitions() {
        ensemble.partition("b", 1);
        ensemble.qmgr("set node a1 state=offline");
        long job = ensemble.submit("qa", "select=2:ncpus=1");
        assertThat(control(ROOT, new RunOn("b1"), job)).containsExactly(ErrorCode.NO_ROOM);
        assertThat(control(ROOT, new RunOn("(a1+b1)"), job)).containsExactly(ErrorCode.BAD_VALUE);
        assertThat(control(ROOT, new RunOn("(a1:ncpus=3) + (a1)"), job)).isEmpty();
        assertThat(ensemble.server
                        .job(job)
                        .activeRun()
                        .orElseThrow()
                        .placement()
                        .execVnode())
                .isEqualTo("(a1:ncpus=3)+(a1:ncpus=1)");
    }

    @Test
    void aLongerWalltimeMayNotReachIntoAReservation() {
        long job = ensemble.submit("qa", "ncpus=4,walltime=60");
        reserving.confirmed("start=100 duration=60 select=1:ncpus=4");
        assertThat(control(ROOT, new Alter(null, Map.of("walltime", "200")), job))
                .containsExactly(ErrorCode.NO_ROOM);
        assertThat(control(ROOT, new Alter(null, Map.of("walltime", "90")), job))
                .isEmpty();
    }

    @Test
    void aJobBecomesAReservationOrSaysWhyNot() {
        long job = ensemble.post(ALICE, 60, "walltime=60", "queue=qa,create_resv_from_job=true");
        ensemble.pass(2);
        assertThat(reserving.exists(ensemble.server.job(job).queue())).isTrue();
        ensemble.qmgr("set server default resv_enable=false");
        long refused = ensemble.post(ALICE, 60, "walltime=60", "queue=qa,create_resv_from_job=true");
        ensemble.pass(2);
        assertThat(ensemble.comment(refused)).contains("got no reservation", "resv_enable");
    }

    @Test
    void subjobsRunOutOfTurnAndPastTheirCap() {
        long array = ensemble.post(ALICE, 60, "", "queue=qa,array_indices_submitted=1-3,max_run_subjobs=0");
        assertThat(control(ROOT, new RunOn("a1"), array)).containsExactly(ErrorCode.INVALID_REQUEST);
        assertThat(control(ROOT, Suspension.BEGIN, JobIds.subjob(array, 1))).containsExactly(ErrorCode.BAD_STATE);
        ensemble.run(JobIds.subjob(array, 2));
        control(ROOT, new RunOn("a1"), JobIds.subjob(array, 3));
        assertThat(ensemble.states(JobIds.subjob(array, 2), JobIds.subjob(array, 3)))
                .isEqualTo("RR");
        assertThat(ensemble.server.job(array).copies()).isEqualTo(1);
        assertThat(control(ALICE, new Move("workq"), array)).containsExactly(ErrorCode.BAD_STATE);
    }

    @ParameterizedTest
    @CsvSource({"S, S, 0", "R, Q, 0", "D, X, 1"})
    void aSubjobPreemptsAnotherOfItsArrayAndTheArrayKnowsOfIt(String order, String victimState, int status) {
        ensemble.qmgr("set sched sa preempt_order=" + order);
        long array = ensemble.post(ALICE, 1000, "ncpus=4", "queue=qa,array_indices_submitted=1-3");
        ensemble.settle();
        ensemble.run(JobIds.subjob(array, 3));
        ensemble.pass(
                RunClaim.takesRoomBackAt(ensemble.server.job(JobIds.subjob(array, 1))) - ensemble.server.now() + 1);
        assertThat(ensemble.states(JobIds.subjob(array, 1), JobIds.subjob(array, 3)))
                .isEqualTo(victimState + "R");
        assertThat(ensemble.server.job(array).members().status()).isEqualTo(status);
    }

    @Test
    void schedulingIsTurnedOffOnlyAfterOnePassOrWhenTheSchedulerStaysAway() {
        FirstPasses passes = new FirstPasses(ensemble.head().schedLinks, ensemble.head().alarms);
        ensemble.server.writer.addObserver(passes);
        List<Edit> off = List.of(Edit.set("scheduling", "false"));
        ensemble.qmgr("set sched sa scheduling=false");
        long first = ensemble.submit("qa", "ncpus=1");

        ensemble.server.qmgr("set sched sa scheduling=true");
        passes.before(Kind.SCHED, "sa", off)
                .onSuccess(passed ->
                        ensemble.server.writer.execute(TestServer.configure(ROOT, "set sched sa scheduling=false")));
        ensemble.settle();
        assertThat(ensemble.states(first, ensemble.submit("qa", "ncpus=1"))).isEqualTo("RQ");

        ensemble.qmgr("create sched absent scheduling=true");
        Future<?> wait = passes.before(Kind.SCHED, "absent", off);
        assertThat(passes.before(Kind.SERVER, "default", off).succeeded()).isTrue();
        assertThat(wait.isComplete()).isFalse();
        ensemble.pass(FirstPasses.PATIENCE.toSeconds());
        assertThat(wait.succeeded()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"LOW, b1 b2 b3 b1", "HIGH, b1 b1 b1 b1"})
    void nodesAreSortedByTheirLastUse(String direction, String nodes) {
        ensemble.partition("b", 3);
        ensemble.qmgr("set sched sb node_sort_key=\"last_used_time " + direction + "\"");
        for (String node : nodes.split(" ", -1)) {
            long job = ensemble.post(ALICE, 2, "ncpus=1", "queue=qb");
            ensemble.settle();
            assertThat(ensemble.nodesOf(job)).containsExactly(node);
            ensemble.pass(4);
            // A change of the configuration forgets nothing.
            ensemble.qmgr("set queue qb comment=" + job);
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
        ensemble.server.queue("express", "partition=a", "Priority=200");
        ensemble.qmgr(
                "set sched sa scheduling=false preemptive_sched=false by_queue=false job_sort_key=\"" + key + "\"",
                "set sched sa resource_group=\"alice 1 root 10,bob 2 root 90\"");
        long plain = ensemble.submit("qa", "ncpus=4");
        long favoured = ensemble.post(BOB, 60, "ncpus=4", "queue=express");
        ensemble.qmgr("set sched sa scheduling=true");
        assertThat(ensemble.states(plain, favoured)).isEqualTo(states);
    }

    private List<ErrorCode> control(Caller caller, JobControl.Operation operation, long job) {
        List<ErrorCode> refusals = ensemble.server.control(caller, operation, job);
        ensemble.settle();
        return refusals;
    }
}
