package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.ReservationResponse;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Reason;
import org.partita.core.job.Holds;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.MoveJob;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.JobScriptSimulator;
import org.partita.tests.simulation.ReservationFixture;

/** Checks that a reservation, a loan, a tree or an estimate gives a user no more than a plain job would get. */
class LimitBypassTest {
    private static final String AN_HOUR = "start=10 duration=3600 select=1:ncpus=2";

    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);
    private final JobScriptSimulator scripts = new JobScriptSimulator(cluster);

    @BeforeEach
    void oneNode() {
        cluster.startMom("n1");
        cluster.runUntilIdle();
        cluster.qmgr("set queue workq kill_delay=0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set queue workq acl_users=bob acl_user_enable=true",
                "set queue workq resources_max.walltime=600",
                "set server default resources_max.ncpus=1",
                "set queue workq resources_min.ncpus=4",
                "set queue workq enabled=false",
                "set queue workq started=false",
                "set queue workq resv_enable=false",
                "set queue workq max_run_res_soft.ncpus=[u:PBS_GENERIC=1]",
                "create queue owners queue_type=execution enabled=true started=true Priority=150 acl_users=bob acl_user_enable=true",
                "set queue workq resources_available.ncpus=1",
                "set queue workq from_route_only=true",
                "set queue workq max_queued=[u:alice=0]",
                "set queue workq max_run_res.ncpus=[u:PBS_GENERIC=1]",
                "set server default max_run=[g:users=0]"
            })
    void whatAQueueWouldRefuseOnlyAnOperatorCanReserve(String rule) {
        cluster.qmgr(rule);
        assertThat(denial(reservations.requestAndAwait(AN_HOUR)))
                .containsAnyOf("no queue would admit it", "it would break");
        reservations.reserve(ROOT, AN_HOUR);
    }

    @Test
    void aJobThatCanBePreemptedGetsNoReservationUnlessItsQueueSaysSo() {
        cluster.server.createQueue("express", "Priority=150");
        long job = cluster.submit("workq", "ncpus=4,walltime=100");
        assertThat(denial(reservations.requestAndAwait("job=" + job))).contains("give way to those of express");
        long urgent = cluster.submitOnly(BOB, 5, "ncpus=4", "queue=express");
        cluster.runUntilIdle();
        assertThat(cluster.states(job, urgent)).isEqualTo("SR");
        cluster.advance(10);
        cluster.qmgr("set queue workq resv_enable=true");
        reservations.reserve("job=" + job);
    }

    @Test
    void aWalltimeMaximumIsNotPassedInPieces() {
        cluster.qmgr("set queue workq resources_max.walltime=3600");
        assertThat(denial(reservations.requestAndAwait(
                        "start=10 duration=3590 select=1:ncpus=2 rrule=FREQ=HOURLY;COUNT=3")))
                .contains("holds its nodes for longer");
        reservations.reserve("start=10 duration=3600 select=1:ncpus=2 rrule=FREQ=DAILY;COUNT=30");
        assertThat(denial(reservations.requestAndAwait("start=3620 duration=3600 select=1:ncpus=2")))
                .contains("holds its nodes for longer");
        reservations.reserve(BOB, "start=3620 duration=3600 select=1:ncpus=2");
        String later = reservations.reserve("start=7300 duration=3600 select=1:ncpus=2");
        assertThat(denial(reservations.alter(later, "start=3700 duration=3600")))
                .contains("holds its nodes for longer");
    }

    @Test
    void aRunningReservationCannotSlidePastAWalltimeMaximum() {
        cluster.qmgr("set queue workq resources_max.walltime=100");
        String reservation = reservations.reserve("start=1 duration=20 select=1:ncpus=4");
        cluster.advance(11);
        assertThat(denial(reservations.alter(reservation, "start=2 duration=20")))
                .contains("holds its nodes for longer");
        assertThat(reservations.alter(reservation, "start=30 duration=20").state())
                .isEqualTo(ReservationResponse.State.CONFIRMED);
    }

    @Test
    void reservationsAddUpUnderMaxQueued() {
        cluster.qmgr("set queue workq max_queued=[u:PBS_GENERIC=2]");
        reservations.reserve("start=100 duration=10 select=1:ncpus=1");
        reservations.reserve("start=200 duration=10 select=1:ncpus=1");
        assertThat(denial(reservations.requestAndAwait("start=300 duration=10 select=1:ncpus=1")))
                .contains("max_queued");
        reservations.reserve(BOB, "start=300 duration=10 select=1:ncpus=1");
    }

    @Test
    void aReservationsJobsCountAsQueuedInTheQueueThatAdmittedIt() {
        cluster.qmgr("set queue workq max_queued=[u:PBS_GENERIC=2]");
        String reservation = reservations.reserve(AN_HOUR);
        long first = cluster.submitOnly(ALICE, 1, "", "Hold_Types=u");
        cluster.submitOnly(ALICE, 1, "", "queue=" + reservation);
        for (String queue : List.of("workq", reservation)) {
            assertThat(StateMachineFixture.refusal(() -> cluster.submitOnly(ALICE, 1, "", "queue=" + queue))
                            .hint())
                    .contains("max_queued");
        }
        assertThat(cluster.server.control(ALICE, new MoveJob(reservation), first))
                .isEmpty();
        cluster.restartServer();
        assertThat(StateMachineFixture.refusal(() -> cluster.submitOnly(ALICE, 1, "", ""))
                        .hint())
                .contains("max_queued");
        assertThat(cluster.server.control(ALICE, new JobControl.Release(Holds.parse("u")), first))
                .isEmpty();
        cluster.advance(15);
        cluster.submitOnly(ALICE, 1, "", "Hold_Types=u");
        cluster.submitOnly(ALICE, 1, "", "Hold_Types=u");
    }

    @ParameterizedTest
    @CsvSource({
        "resources_max.pvmem=1gb, pvmem=0",
        "resources_max.file=1gb, file=0",
        "resources_max.pcput=5, pcput=0",
        "resources_max.mem=1gb, mem=0",
        "resources_default.mem=1gb, select=1:mem=1mb+1:ncpus=1",
        "resources_max.mem=1gb, select=1:mem=1mb+1:ncpus=1",
        "default_chunk.mem=1gb, select=1:mem=1gb+1:mem=0"
    })
    void zeroDoesNotLiftALimitOfTheSites(String setting, String asked) {
        cluster.submit("workq", asked);
        cluster.qmgr("set queue workq " + setting);
        assertThat(StateMachineFixture.refusal(() -> cluster.submit("workq", asked))
                        .hint())
                .contains("sets no limit");
    }

    @Test
    void anyQueueThatTheOwnerCanReachWillDo() {
        cluster.qmgr("set queue workq resources_max.walltime=600");
        cluster.server.createQueue("long", "from_route_only=true");
        cluster.qmgr(
                "create queue gate queue_type=route route_destinations=long enabled=true started=true acl_users=alice acl_user_enable=true");
        assertThat(denial(reservations.requestAndAwait(BOB, AN_HOUR)))
                .contains("queue workq takes at most 00:10:00", "no routing queue");
        reservations.reserve(ALICE, AN_HOUR);
    }

    @Test
    void aUserWhoIsListedByNamePassesTheBoundsButNotTheAccessLists() {
        cluster.qmgr("set queue workq resources_max.walltime=600", "set sched default acl_resv_users=alice,*");
        assertThat(denial(reservations.requestAndAwait(BOB, AN_HOUR))).contains("walltime");
        reservations.reserve(ALICE, AN_HOUR);
        cluster.qmgr("set queue workq acl_users=bob acl_user_enable=true");
        assertThat(denial(reservations.requestAndAwait(ALICE, AN_HOUR))).contains("acl_users");
    }

    @Test
    void anAlterationIsAdmittedLikeANewReservation() {
        cluster.qmgr("set queue workq resources_max.walltime=4000");
        String reservation = reservations.reserve(AN_HOUR);
        assertThat(denial(reservations.alter(reservation, "duration=4001"))).contains("takes at most");
        assertThat(reservations.alter(reservation, "duration=4000").state())
                .isEqualTo(ReservationResponse.State.CONFIRMED);

        long job = cluster.submit("workq", "ncpus=1,walltime=100");
        assertThat(denial(reservations.alter(reservations.reserve("job=" + job), "duration=5000")))
                .contains("takes at most");
    }

    @Test
    void aReservationCountsAsARunningJobUnderRunLimits() {
        cluster.qmgr("set queue workq max_run=[u:PBS_GENERIC=1]");
        long first = cluster.submitOnly(ALICE, 5, "ncpus=1,walltime=50", "");
        long blocked = cluster.submit("workq", "ncpus=1,walltime=500");
        assertThat(denial(reservations.requestAndAwait("qmove=" + blocked))).contains("max_run");

        reservations.reserve("start=60 duration=20 select=1:ncpus=1");
        assertThat(denial(reservations.requestAndAwait("start=70 duration=20 select=1:ncpus=1")))
                .contains("max_run");
        cluster.advance(70);
        assertThat(cluster.states(first, blocked)).isEqualTo("FQ");
        assertThat(cluster.server.propose(blocked, "n1")).containsInstanceOf(Reason.OverLimit.class);
        cluster.advance(12);
        assertThat(cluster.states(blocked)).isEqualTo("R");
    }

    @Test
    void aReservationTakesFromItsQueuesResourcesAvailable() {
        cluster.qmgr("set queue workq resources_available.ncpus=3");
        reservations.reserve(AN_HOUR);
        assertThat(denial(reservations.requestAndAwait(BOB, AN_HOUR))).contains("resources_available.ncpus = 3");
        assertThat(cluster.states(cluster.submit("workq", "ncpus=2"), cluster.submit("workq", "ncpus=1")))
                .isEqualTo("QR");
    }

    @Test
    void reservedTimeCountsInFairshareThoughItIsNotUsed() {
        reservations.reserve("start=1 duration=30 select=1:ncpus=2");
        cluster.advance(130);
        assertThat(cluster.fairshareUsage("default", "alice")).isBetween(56.0, 64.0);
    }

    @Test
    void aReservationBooksItsMemWhateverItsSoftMem() {
        String reservation = reservations.reserve("start=0 duration=60 select=1:mem=8gb:soft_mem=1kb");
        assertThat(cluster.states(cluster.submit(reservation, "mem=8gb,soft_mem=1kb")))
                .isEqualTo("R");
    }

    @Test
    void whatWasNotReservedIsBoundedAndLimitedAsInTheQueue() {
        cluster.qmgr("set queue workq resources_max.mem=2gb max_run_res.mem=[u:PBS_GENERIC=3gb]");
        String reservation = reservations.reserve(AN_HOUR);
        cluster.advance(11);
        assertThat(StateMachineFixture.refusal(() -> cluster.submit(reservation, "mem=3gb"))
                        .hint())
                .contains("queue workq takes at most");
        assertThat(cluster.states(cluster.submit(reservation, "mem=2gb"), cluster.submit(reservation, "mem=2gb")))
                .isEqualTo("RQ");
    }

    @Test
    void aJobCannotOutgrowItsQueueInTheReservationThatSendsItBack() {
        cluster.qmgr("set queue workq resources_max.walltime=100");
        long job = cluster.submitOnly(ALICE, 5, "walltime=50", "Hold_Types=u");
        reservations.reserve("qmove=" + job);
        assertThat(cluster.server.control(ALICE, new AlterJob(null, Map.of("walltime", "5000")), job))
                .containsExactly(ErrorCode.RESOURCE_LIMIT);
    }

    @Test
    void nobodyIsInvitedToNodesThatRefuseThem() {
        cluster.qmgr("set queue workq acl_users=alice acl_user_enable=true");
        String reservation = reservations.reserve(AN_HOUR + " Authorized_Users=bob");
        assertThat(StateMachineFixture.refusal(() -> cluster.submitOnly(BOB, 1, "", "queue=" + reservation))
                        .hint())
                .contains("no queue of partition");
    }

    @Test
    void aGuestMustPassTheAccessListsOfOneOfTheLendersQueues() {
        cluster.addPartition("lab", 1);
        cluster.qmgr(
                "set partition lab lend_enable=true",
                "set server default borrow_enable=true",
                "set queue qlab acl_users=bob acl_user_enable=true");
        cluster.submit("workq", "ncpus=4");
        long barred = cluster.submit("workq", "ncpus=1");
        long admitted = cluster.submitOnly(BOB, 100, "ncpus=1", "");
        cluster.advance(1);
        assertThat(cluster.states(barred, admitted)).isEqualTo("QR");
        assertThat(cluster.server.propose(barred, "lab1")).containsInstanceOf(Reason.NodeUnusable.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Hold_Types=u", "Execution_Time=2000000000", "queue=stopped", "depend=on:1", "queue=never"})
    void theClockOfAJobRunsWhileItsChildIsNotFreeToStart(String child) {
        cluster.server.createQueue("stopped", "started=false");
        cluster.server.createQueue("never", "resources_default.mem=100gb");
        long parent = parent(child);
        scripts.runFor(15);
        assertThat(cluster.states(parent)).isEqualTo("S");
        assertThat(cluster.comment(parent)).contains("so its walltime runs");
        scripts.runFor(10);
        assertThat(cluster.server.job(parent).comment()).contains("exceeded");
    }

    @Test
    void theClockStopsAgainOnceTheChildIsReleased() {
        long parent = parent("Hold_Types=u");
        scripts.runFor(10);
        assertThat(cluster.server.control(ALICE, new JobControl.Release(Holds.parse("u")), parent + 1))
                .isEmpty();
        scripts.runFor(60);
        assertThat(cluster.server.outcome(parent).isSuccess()).isTrue();
    }

    @Test
    void aParentThatHoldsNothingIsNoWayToTheFront() {
        long parent = cluster.submitOnly(ALICE, 2, "ncpus=1", "");
        cluster.runUntilIdle();
        cluster.submitOnly(ALICE, 1, "ncpus=1", "Hold_Types=u,parent=" + parent);
        cluster.advance(3);
        cluster.submitOnly(BOB, 3, "ncpus=4", "");
        long early = cluster.submitOnly(BOB, 100, "ncpus=4", "");
        long late = cluster.submitOnly(ALICE, 100, "ncpus=4", "parent=" + parent);
        cluster.advance(6);
        assertThat(cluster.states(parent, early, late)).isEqualTo("BRQ");
    }

    @Test
    void softMemIsBookedOnlyWhereTheAdminAllowsItAndNeverAboveTheNodesMemory() {
        long first = cluster.submit("workq", "mem=6gb,soft_mem=1kb");
        long second = cluster.submit("workq", "mem=6gb,soft_mem=1kb");
        cluster.server.createQueue("packed", "soft_mem_enable=true");
        long packed = cluster.submit("packed", "mem=6gb,soft_mem=1gb");
        long huge = cluster.submit("packed", "mem=500gb,soft_mem=1kb");
        assertThat(cluster.states(first, second, packed, huge)).isEqualTo("RQRQ");
        assertThat(cluster.comment(huge)).startsWith("Can Never Run").contains("mem");
    }

    @Test
    void chunksAreGivenUpForTheNextOccurrenceOnly() {
        String reservation = reservations.reserve("start=5 duration=10 select=2:ncpus=2 rrule=FREQ=MINUTELY;COUNT=3");
        reservations.alter(reservation, "select=1:ncpus=2");
        reservations.alter(reservation, "Reserve_Name=later");
        long whole = cluster.submit("workq", "ncpus=2,walltime=30");
        cluster.restartServer();
        cluster.advance(6);
        assertThat(cluster.states(whole)).isEqualTo("R");
        assertThat(reservations.get(reservation).reservedByNode().get("n1").amount("ncpus"))
                .isEqualTo(2);
        cluster.advance(60);
        assertThat(cluster.states(cluster.submit(reservation, "select=2:ncpus=2")))
                .isEqualTo("R");
    }

    @Test
    void aDefaultForOneChunkDoesNotBecomeAllOfAReservationsMemory() {
        cluster.qmgr("set server default default_chunk.mem=1gb");
        String reservation = reservations.reserve(AN_HOUR);
        cluster.advance(11);
        assertThat(cluster.states(cluster.submit(reservation, "ncpus=1"), cluster.submit(reservation, "ncpus=1")))
                .isEqualTo("RR");
    }

    /** Submits a parent with a walltime of 20 seconds, whose child takes 40. */
    private long parent(String childAttributes) {
        return scripts.submit(
                ALICE,
                JobScriptSimulator.JobPlan.parent(
                        "walltime=20", new JobScriptSimulator.JobPlan("40", "ncpus=1", childAttributes, List.of())));
    }

    private static String denial(ReservationResponse verdict) {
        assertThat(verdict.state()).isEqualTo(ReservationResponse.State.DENIED);
        return verdict.reasons().toString();
    }
}
