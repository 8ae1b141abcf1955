package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.job.JobIds;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

class JobArraySchedulingTest {
    private final InProcessCluster cluster = new InProcessCluster();

    JobArraySchedulingTest() {
        cluster.startMom("n1");
        cluster.runUntilIdle();
    }

    private long array(String indices, long seconds, String resources, String more) {
        long array = cluster.submitOnly(
                StateMachineFixture.ALICE, seconds, resources, "array_indices_submitted=" + indices + more);
        cluster.runUntilIdle();
        return array;
    }

    private String running() {
        return cluster.server.view().activeJobs().stream()
                .map(job -> JobIds.formatShort(job.id()))
                .collect(Collectors.joining(" "));
    }

    @Test
    void onlyTheSubjobsThatStartExist() {
        long array = array("1-1000000", 10, "walltime=60", "");
        assertThat(running()).isEqualTo("0[1] 0[2] 0[3] 0[4]");
        assertThat(cluster.server.view().jobs()).hasSize(5);
        assertThat(cluster.states(array)).isEqualTo("B");
        assertThat(cluster.server.job(JobIds.subjob(array, 3)).spec().output().stdout())
                .isEqualTo("STDIN.o0.3");
        assertThat(cluster.explain(array).forecast().start().at()).isEqualTo(cluster.server.now() + 60);
        JobForecast behind =
                cluster.explain(cluster.submit("workq", "walltime=60")).forecast();
        assertThat(behind.position()).isEqualTo(999_997);
        assertThat(behind.start().at() - cluster.server.now()).isBetween(14_990_000L, 15_010_000L);
    }

    @Test
    void aCapHoldsAcrossARestartAndSaysSo() {
        long array = array("2-10:2", 10, "", ",max_run_subjobs=2");
        long other = cluster.submit("workq", "");
        cluster.restartServer();
        assertThat(running()).isEqualTo("1 0[2] 0[4]");
        assertThat(cluster.explain(array).comment()).contains("max_run_subjobs = 2");
        assertThat(cluster.server.propose(JobIds.subjob(array, 6), "n1")).contains(new Reason.ArrayFull(2));
        cluster.advance(20);
        assertThat(running()).isEqualTo("1 0[10]");
        assertThat(cluster.states(array, JobIds.subjob(array, 2), other)).isEqualTo("BXR");
        cluster.advance(10);
        assertThat(cluster.server.outcome(array).exitStatus()).isZero();
        assertThat(cluster.states(array, JobIds.subjob(array, 2))).isEqualTo("FF");
    }

    @Test
    void anArrayFailsIfASubjobDoesAndItsDependentsWaitForAll() {
        long array = array("1-6", 10, "", "");
        long[] dependents = Stream.of("after", "afterok", "afternotok")
                .mapToLong(type ->
                        cluster.submitOnly(StateMachineFixture.ALICE, 99, "ncpus=0", "depend=" + type + ":" + array))
                .toArray();
        cluster.server.delete(JobIds.subjob(array, 6));
        cluster.advance(15);
        assertThat(cluster.states(dependents)).isEqualTo("RHH");
        cluster.advance(5);
        assertThat(cluster.states(dependents)).isEqualTo("RFR");
        assertThat(cluster.server.outcome(array).exitStatus()).isEqualTo(1);
    }

    @Test
    void aRequeuedSubjobGoesFirst() {
        long array = array("1-9", 100, "ncpus=4", "");
        cluster.server.endRun(JobIds.subjob(array, 1), FromMom.EndCause.INTERRUPTED, 1);
        cluster.runUntilIdle();
        assertThat(running()).isEqualTo("0[1]");
        assertThat(cluster.server.job(JobIds.subjob(array, 1)).runCount()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"false,0[2] 0[3] 0[4] 0[5] 0[6]", "true,0[2] 1[1] 2 0[3] 1[2]"})
    void interleavingLetsOthersPassAHugeArray(boolean interleaves, String order) {
        cluster.qmgr("set sched default interleave_arrays=" + interleaves);
        array("1-100000", 1, "ncpus=4", "");
        array("1-2", 1, "ncpus=4", "");
        cluster.submitOnly(StateMachineFixture.BOB, 1, "ncpus=4", "");
        List<String> started = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            cluster.advance(1);
            started.add(running());
        }
        assertThat(String.join(" ", started)).isEqualTo(order);
    }

    @Test
    void anArrayCountsAsAllItsSubjobsInLimits() {
        cluster.qmgr("set server default max_queued=[u:alice=10] max_run=[u:alice=3] max_array_size=20");
        assertThat(StateMachineFixture.refusal(() -> array("1-21", 9, "", "")).code())
                .isEqualTo(ErrorCode.ARRAY_TOO_LARGE);
        array("1-9", 9, "", "");
        assertThat(running()).isEqualTo("0[1] 0[2] 0[3]");
        assertThat(StateMachineFixture.refusal(() -> array("1-2", 9, "", "")).code())
                .isEqualTo(ErrorCode.JOB_LIMIT);
    }

    @Test
    void aReservationEndsWithItsArraysWhetherTheyHaveBegunOrNot() {
        ReservationFixture reservations = new ReservationFixture(cluster);
        String queue = reservations.reserve("start=5 duration=20 select=1:ncpus=4");
        long allStarted = array("1-2", 100, "", ",queue=" + queue);
        long begun = array("1-1000000", 100, "", ",queue=" + queue);
        long waiting = array("1-5", 100, "", ",queue=" + queue);
        cluster.advance(10);
        assertThat(cluster.states(allStarted, begun, waiting)).isEqualTo("BBQ");
        cluster.advance(30);
        assertThat(cluster.states(allStarted, begun, waiting)).isEqualTo("FFF");
        assertThat(cluster.server.outcome(allStarted).exitStatus()).isEqualTo(1);
        assertThat(reservations.exists(queue)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"S,0", "R,0", "D,1"})
    void anArrayPreemptsTheSubjobsOfAnother(String method, int status) {
        cluster.server.createQueue("express", "priority=200");
        cluster.qmgr("set sched default preempt_order=" + method);
        long normal = array("1-6", 40, "", "");
        long express = array("1-3", 15, "", ",queue=express");
        cluster.advance(12);
        assertThat(cluster.states(JobIds.subjob(express, 1), JobIds.subjob(express, 2), JobIds.subjob(express, 3)))
                .isEqualTo("RRR");
        cluster.restartServer();
        cluster.advance(120);
        assertThat(cluster.server.outcome(express).exitStatus()).isZero();
        assertThat(cluster.server.outcome(normal).exitStatus()).isEqualTo(status);
    }

    @Test
    void anArrayIsRoutedWholeOnceThereIsRoomForAllOfIt() {
        cluster.qmgr(
                "set queue workq max_queued=[u:alice=6]",
                "create queue router queue_type=route route_destinations=workq enabled=true started=true");
        long first = array("1-5", 10, "", ",queue=router");
        long second = array("1-5", 10, "", ",queue=router");
        assertThat(cluster.server.job(second).queue()).isEqualTo("router");
        cluster.advance(11);
        assertThat(cluster.states(first, second)).isEqualTo("BB");
        cluster.advance(30);
        assertThat(cluster.server.outcome(second).exitStatus()).isZero();
    }
}
