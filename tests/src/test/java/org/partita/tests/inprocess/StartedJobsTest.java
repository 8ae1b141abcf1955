package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.ReservationResponse;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.JobScriptSimulator;
import org.partita.tests.simulation.ReservationFixture;

/** Checks that a job that has started can finish, and keeps the resources that it still physically occupies. */
class StartedJobsTest {
    private static final int DAY = 86_400;

    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);
    private final JobScriptSimulator scripts = new JobScriptSimulator(cluster);

    @BeforeEach
    void oneNode() {
        cluster.startMom("n1");
        cluster.runUntilIdle();
        cluster.server.createQueue("express", "Priority=150");
        cluster.qmgr("set queue workq kill_delay=0 resv_enable=true", "set queue express kill_delay=0");
    }

    @Test
    void noReservationIsConfirmedOverTheRestOfASuspendedJob() {
        long job = cluster.submit("workq", "ncpus=4,walltime=1000");
        long urgent = cluster.submit("express", "ncpus=1,walltime=10");

        assertThat(reservations
                        .requestAndAwait("start=500 duration=60 select=1:ncpus=1")
                        .state())
                .isEqualTo(ReservationResponse.State.DENIED);
        reservations.reserve("start=1001 duration=60 select=1:ncpus=1");
        assertThat(cluster.states(job, urgent)).isEqualTo("SR");
    }

    @Test
    void aJobThatWasDelayedIntoAReservationStepsAsideOnlyForItsJobs() {
        long job = cluster.submit("workq", "ncpus=4,walltime=100");
        String reservation = reservations.reserve("start=101 duration=200 select=1:ncpus=4");
        long urgent = cluster.submitOnly(ALICE, 50, "ncpus=4,walltime=60", "queue=express");
        cluster.runUntilIdle();
        cluster.advance(55);
        assertThat(cluster.states(job, urgent)).isEqualTo("RF");
        cluster.advance(50);
        assertThat(cluster.states(job)).as("the reservation is empty").isEqualTo("R");

        long reserved = cluster.submitOnly(ALICE, 10, "ncpus=4", "queue=" + reservation);
        cluster.advance(2);
        assertThat(cluster.states(job, reserved)).isEqualTo("SR");
        cluster.advance(12);
        assertThat(cluster.states(job, reserved)).isEqualTo("RF");
    }

    @Test
    void aReservationOfDaysWaitsForTheJobInstead() {
        long job = cluster.submit("workq", "ncpus=4,walltime=20");
        String reservation = reservations.reserve("start=21 duration=" + 3 * DAY + " select=1:ncpus=4");
        control(OperatorSuspension.SUSPEND, job);
        long first = cluster.submitOnly(ALICE, 10, "ncpus=2", "queue=" + reservation);
        long second = cluster.submitOnly(ALICE, 15, "ncpus=2", "queue=" + reservation);
        long third = cluster.submit(reservation, "ncpus=2");
        cluster.advance(25);
        control(OperatorSuspension.RESUME, job);

        cluster.advance(8);
        assertThat(cluster.states(job, first, second, third)).isEqualTo("SFRQ");
        cluster.advance(5);
        assertThat(cluster.states(job, second, third)).isEqualTo("RFQ");
        cluster.advance(22);
        assertThat(cluster.states(job, third)).isEqualTo("FR");
    }

    @Test
    void maintenanceAndDedicatedTimeLetAWaitingJobGoOn() {
        long parent = parent("ncpus=4,walltime=" + 2 * DAY, "");
        reservations.reserve(ROOT, "start=" + DAY + " duration=3600 hosts=n1");
        cluster.qmgr("set sched default dedicated_time=\"01/13/1970 00:00 01/13/1970 02:00\"");
        scripts.runFor(10);
        assertThat(cluster.server.outcome(parent).isSuccess()).isTrue();
    }

    @Test
    void aSuspendedJobResumesAfterItsQueueAndNodeHaveMoved() {
        cluster.addPartition("east", 1);
        long job = cluster.submit("workq", "ncpus=4");
        cluster.submitOnly(ALICE, 5, "ncpus=4", "queue=express");
        cluster.runUntilIdle();
        cluster.qmgr("set queue workq partition=east");
        assertThat(cluster.states(job)).isEqualTo("S");
        cluster.advance(8);
        assertThat(cluster.states(job)).isEqualTo("R");

        control(OperatorSuspension.SUSPEND, job);
        cluster.qmgr("set node n1 partition=east");
        control(OperatorSuspension.RESUME, job);
        cluster.advance(2);
        assertThat(cluster.states(job)).isEqualTo("R");
    }

    @Test
    void aJobWhoseQueueHasMovedResumesBeforeItsNodeTakesNewJobs() {
        cluster.addPartition("east", 1);
        cluster.server.createQueue("moved");
        long job = cluster.submit("moved", "ncpus=4");
        cluster.qmgr("set queue moved partition=east");
        control(OperatorSuspension.SUSPEND, job);
        long first = cluster.submitOnly(ALICE, 5, "ncpus=2", "");
        long second = cluster.submitOnly(ALICE, 10, "ncpus=2", "");
        long third = cluster.submit("workq", "ncpus=2");
        control(OperatorSuspension.RESUME, job);

        cluster.advance(7);
        assertThat(cluster.states(job, first, second, third)).isEqualTo("SFRQ");
        assertThat(cluster.comment(job)).contains("Waiting for room on the nodes where it started");
        cluster.advance(5);
        assertThat(cluster.states(job, third)).isEqualTo("RQ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set queue workq max_run=[u:alice=0]",
                "set server default max_run_res.ncpus=[u:alice=2]",
                "set queue workq resources_available.ncpus=2",
                "set queue workq started=false"
            })
    void aLoweredLimitStrandsNoJob(String change) {
        long job = cluster.submit("workq", "ncpus=4");
        control(OperatorSuspension.SUSPEND, job);
        cluster.qmgr(change);
        control(OperatorSuspension.RESUME, job);
        cluster.advance(1);
        assertThat(cluster.states(job)).isEqualTo("R");
    }

    @Test
    void aVictimIsPlannedForInThePassThatSuspendsIt() {
        long low = cluster.submit("workq", "ncpus=4,walltime=300");
        long filler = cluster.submit("workq", "ncpus=1,walltime=20000");
        long brief = cluster.submit("workq", "ncpus=1,walltime=50");
        long high = cluster.submit("express", "ncpus=2,walltime=100");
        assertThat(cluster.states(low, filler, brief, high)).isEqualTo("SQRR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nodes", "limit", "reservation"})
    void aJobThatTookAWaitingJobsRoomIsSuspendedWhenTheWaitIsOver(String room) {
        cluster.addPartition("east", 1);
        cluster.qmgr("set queue workq max_run=[u:alice=" + (room.equals("limit") ? 1 : 9) + "]");
        String queue = room.equals("reservation")
                ? reservations.reserve("start=0 duration=600 select=1:ncpus=4:host=n1")
                : "workq";
        String size = room.equals("limit") ? "ncpus=1" : "ncpus=4";
        long parent = scripts.submit(
                ALICE,
                JobScriptSimulator.JobPlan.parent(
                                size + ",walltime=60",
                                new JobScriptSimulator.JobPlan("5", "ncpus=1", "queue=qeast", List.of()))
                        .withAttributes("queue=" + queue));
        long taker = cluster.submit(queue, size + ",walltime=1000:00:00");
        scripts.runFor(9);
        assertThat(cluster.states(parent, taker)).isEqualTo("SR");
        scripts.runFor(8);
        assertThat(cluster.states(parent, taker)).isEqualTo("FR");
        assertThat(cluster.server.job(taker).runCount()).isEqualTo(1);
    }

    @Test
    void aVictimTakesItsRoomBackFromABackfilledJobButNotFromItsPreemptor() {
        long low = cluster.submit("workq", "ncpus=4");
        long forced = cluster.submit("workq", "ncpus=2");
        cluster.qrun(forced);
        long filler = cluster.submit("workq", "ncpus=1,walltime=20000");
        cluster.advance(20);
        assertThat(cluster.states(low, forced, filler)).isEqualTo("SRR");
        cluster.server.delete(forced);
        cluster.advance(2);
        assertThat(cluster.states(low, filler)).isEqualTo("RS");
    }

    @Test
    void occurrencesThatFollowEachOtherCountAsOneLongReservation() {
        long job = cluster.submit("workq", "ncpus=4,walltime=20");
        String reservation =
                reservations.reserve("start=21 duration=3600 select=1:ncpus=4 rrule=FREQ=HOURLY;COUNT=100");
        long reserved = cluster.submit(reservation, "ncpus=4");
        cluster.submitOnly(ALICE, 10, "ncpus=4,walltime=12", "queue=express");
        cluster.advance(26);
        assertThat(cluster.states(job, reserved)).isEqualTo("RQ");
        cluster.advance(10);
        assertThat(cluster.states(job, reserved)).isEqualTo("FR");
    }

    @Test
    void aReservationIsNotIdleWhileItsJobWaits() {
        String reservation = reservations.reserve("start=1 duration=600 select=1:ncpus=1 delete_idle_time=3");
        long parent = scripts.submit(
                ALICE,
                JobScriptSimulator.JobPlan.parent(
                                "ncpus=1", new JobScriptSimulator.JobPlan("20", "ncpus=1", "", List.of()))
                        .withAttributes("queue=" + reservation));
        scripts.runFor(30);
        assertThat(cluster.server.outcome(parent).isSuccess()).isTrue();
    }

    @Test
    void aReservationThatWasMadeForAJobDoesNotEndItBeforeItsWalltime() {
        long job = cluster.submit("workq", "ncpus=4,walltime=20");
        reservations.reserve("job=" + job);
        control(OperatorSuspension.SUSPEND, job);
        cluster.advance(30);
        control(OperatorSuspension.RESUME, job);
        assertThat(cluster.states(job)).isEqualTo("R");
        assertThat(cluster.server.job(job).queue()).isEqualTo("workq");
    }

    @Test
    void noReservationIsMadeForAnArray() {
        long array = cluster.submitOnly(ALICE, 5, "walltime=8", "array_indices_submitted=1-3,max_run_subjobs=1");
        cluster.runUntilIdle();
        assertThat(StateMachineFixture.refusal(() -> reservations.requestAndAwait("qmove=" + array))
                        .hint())
                .contains("array");
    }

    @Test
    void aReservationKeepsTheChunksOfAJobThatIsSuspendedInIt() {
        String reservation = reservations.reserve("start=1 duration=600 select=2:ncpus=2");
        cluster.advance(2);
        control(OperatorSuspension.SUSPEND, cluster.submit(reservation, "select=2:ncpus=2"));
        assertThat(StateMachineFixture.refusal(() -> reservations.alter(reservation, "select=1:ncpus=2"))
                        .hint())
                .contains("jobs need");
    }

    @Test
    void preemptionRequeuesOnlyTheVictimsWhoseMemoryItNeeds() {
        long large = cluster.submit("workq", "ncpus=2,mem=6gb");
        long small = cluster.submit("workq", "ncpus=2,mem=1gb");
        long urgent = cluster.submit("express", "ncpus=4,mem=4gb");
        cluster.advance(2);
        assertThat(cluster.states(large, small, urgent)).isEqualTo("QSR");
    }

    @Test
    void aJobThatIsSuspendedAlreadyIsRequeuedForItsMemory() {
        long low = cluster.submit("workq", "ncpus=4,mem=6gb");
        long first = cluster.submit("express", "ncpus=2,mem=1gb");
        assertThat(cluster.states(low, first)).isEqualTo("SR");
        long second = cluster.submit("express", "ncpus=2,mem=4gb");
        cluster.advance(2);
        assertThat(cluster.states(low, first, second)).isEqualTo("QRR");
    }

    @Test
    void withNoNextMethodAJobKeepsItsGpuAndRunsOn() {
        cluster.qmgr("create resource ngpus type=long flag=nh", "set node n1 resources_available.ngpus=1");
        long fixed = cluster.submitOnly(ALICE, 1000, "ncpus=1,ngpus=1", "Rerunable=false");
        cluster.runUntilIdle();
        long urgent = cluster.submit("express", "ncpus=1,ngpus=1");
        assertThat(cluster.states(fixed, urgent)).isEqualTo("RQ");
    }

    @Test
    void aWaitingJobKeepsItsGpuEvenWhereSuspensionReleasesIt() {
        cluster.qmgr(
                "create resource ngpus type=long flag=nh",
                "set node n1 resources_available.ngpus=1",
                "set server default restrict_res_to_release_on_suspend=ncpus,ngpus");
        long parent = parent("ncpus=1,ngpus=1", "Hold_Types=u");
        long other = cluster.submit("workq", "ncpus=1,ngpus=1");
        scripts.runFor(3);
        assertThat(cluster.states(parent, other)).isEqualTo("SQ");
    }

    private long parent(String resources, String childAttributes) {
        long parent = scripts.submit(
                ALICE,
                JobScriptSimulator.JobPlan.parent(
                        resources,
                        JobScriptSimulator.JobPlan.leaf("ncpus=1,walltime=5").withAttributes(childAttributes)));
        cluster.runUntilIdle();
        return parent;
    }

    private void control(JobControl.Operation operation, long job) {
        assertThat(cluster.server.control(ROOT, operation, job)).isEmpty();
        cluster.runUntilIdle();
    }
}
