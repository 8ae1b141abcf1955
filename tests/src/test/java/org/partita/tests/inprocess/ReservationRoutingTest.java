package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.api.ReservationResponse.State.CONFIRMED;
import static org.partita.core.api.ReservationResponse.State.DENIED;
import static org.partita.core.api.ReservationResponse.State.UNCONFIRMED;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.ReservationResponse;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Tests which partition's scheduler gets a reservation when several could hold it. */
class ReservationRoutingTest {
    private static final String SOON = "start=100 duration=60 ";

    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);

    @BeforeEach
    void twoPartitions() {
        cluster.addPartition("a", 3);
        cluster.addPartition("b", 2);
    }

    @Test
    void theSmallestPartitionThatHasRoomGetsIt() {
        assertThat(partitionFor(SOON + "select=2:ncpus=4")).isEqualTo("b");
        assertThat(partitionFor(SOON + "select=2:ncpus=4")).isEqualTo("a");
        assertThat(partitionFor(SOON + "select=1:ncpus=4")).isEqualTo("a");
        assertThat(reservations.requestAndAwait(SOON + "select=1:ncpus=1").state())
                .isEqualTo(DENIED);
    }

    @Test
    void aDenialGivesEachSchedulersReasonAndLeavesNothing() {
        ReservationResponse verdict = reservations.requestAndAwait(SOON + "select=4:ncpus=4");
        assertThat(verdict.state()).isEqualTo(DENIED);
        assertThat(verdict.reasons())
                .map(ReservationResponse.Objection::scheduler)
                .containsExactlyInAnyOrder("default", "sa", "sb");
        assertThat(cluster.server.view().reservations().all()).isEmpty();
        assertThat(cluster.server.view().queue("R0")).isEmpty();
    }

    @Test
    void requestsThatRaceForTheSameNodesAreEachPlacedOrDenied() {
        List<String> ids = IntStream.range(0, 7)
                .mapToObj(i -> reservations.requestOnly(ALICE, SOON + "select=1:ncpus=4"))
                .toList();
        cluster.runUntilIdle();
        assertThat(ids)
                .map(id -> reservations.response(id).state())
                .containsExactlyInAnyOrder(CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED, DENIED, DENIED);
    }

    @Test
    void aSlowSchedulerDelaysTheAnswerByTwoSecondsAtMost() {
        cluster.schedLink("sb").setFrozen(true);
        String id = reservations.requestAndAwait(SOON + "select=1:ncpus=4").id();
        assertThat(reservations.response(id).state()).isEqualTo(UNCONFIRMED);
        cluster.advance(2);
        assertThat(reservations.get(id).partition()).isEqualTo("a");
    }

    @Test
    void whatOnlyAMissingSchedulerCouldHoldWaitsForIt() {
        cluster.schedLink("sa").disconnect();
        ReservationResponse verdict = reservations.requestAndAwait(SOON + "select=3:ncpus=4");
        assertThat(verdict.state()).isEqualTo(UNCONFIRMED);
        assertThat(reservations.status(verdict.id()).get("comment").asText())
                .contains("scheduler sa (partition a): it is not running");
        assertThat(reservations.requestAndAwait(SOON + "select=4:ncpus=4").state())
                .as("too large for the missing one too")
                .isEqualTo(DENIED);

        cluster.startSched("sa");
        cluster.advance(2);
        assertThat(reservations.response(verdict.id()).state()).isEqualTo(CONFIRMED);
    }

    @Test
    void theEarliestSlotMayBeInAnyPartition() {
        cluster.submit("qa", "select=3:ncpus=4,walltime=500");
        cluster.submit("qb", "select=2:ncpus=4,walltime=900");
        String id = reservations.reserve("earliest duration=1000 select=2:ncpus=4");
        assertThat(reservations.get(id).partition()).isEqualTo("a");
        assertThat(reservations.secondsUntilStart(id)).isEqualTo(500);
        assertThat(reservations.secondsUntilStart(reservations.reserve("earliest duration=60 select=2:ncpus=4")))
                .isEqualTo(900);
    }

    @Test
    void namingASchedulerAsksNoOther() {
        assertThat(partitionFor(SOON + "select=1:ncpus=4 sched=sa")).isEqualTo("a");
        assertThat(reservations
                        .requestAndAwait(SOON + "select=3:ncpus=4 sched=sb")
                        .reasons())
                .map(ReservationResponse.Objection::scheduler)
                .containsExactly("sb");
    }

    @Test
    void aReservationForAJobStaysInItsPartition() {
        long first = cluster.submit("qb", "select=2:ncpus=4,walltime=300");
        long second = cluster.submit("qb", "select=2:ncpus=4,walltime=100");
        String id = reservations.reserve("qmove=" + second);
        assertThat(reservations.get(id).partition()).isEqualTo("b");
        assertThat(cluster.server.job(second).queue()).isEqualTo(id);
        cluster.advance(301);
        assertThat(cluster.states(first, second)).isEqualTo("FR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"resv_enable=false", "max_resv=1", "max_resv_res.ncpus=5", "acl_resv_users=bob"})
    void anAdminCanSteerReservationsAway(String setting) {
        reservations.reserve(BOB, SOON + "select=1:ncpus=4");
        cluster.qmgr("set sched sb " + setting);
        assertThat(reservations
                        .requestAndAwait(SOON + "select=1:ncpus=2 sched=sb")
                        .reasons())
                .singleElement()
                .extracting(ReservationResponse.Objection::reason)
                .asString()
                .contains(setting.substring(0, setting.indexOf('=')));
        assertThat(partitionFor(SOON + "select=1:ncpus=2")).isEqualTo("a");
    }

    @Test
    void everyOccurrenceIsInOnePartition() {
        reservations.reserve("start=7300 duration=60 select=1:ncpus=4 sched=sb");
        assertThat(partitionFor(SOON + "select=2:ncpus=4 rrule=FREQ=HOURLY;COUNT=3"))
                .isEqualTo("a");
        assertThat(ReservationResponse.Objection.textOf(reservations
                        .requestAndAwait(SOON + "select=2:ncpus=4 rrule=FREQ=HOURLY;COUNT=3")
                        .reasons()))
                .contains("for the occurrence of Mon Jan 12 15:48 1970");
    }

    private String partitionFor(String words) {
        return reservations.get(reservations.reserve(words)).partition();
    }
}
