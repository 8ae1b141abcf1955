package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.api.ReservationVerdict.State.CONFIRMED;
import static org.partita.core.api.ReservationVerdict.State.DENIED;
import static org.partita.core.api.ReservationVerdict.State.UNCONFIRMED;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.BOB;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.ReservationVerdict;

class RoutingTest {
    private static final String SOON = "start=100 duration=60 ";

    private final Ensemble cluster = new Ensemble();
    private final Reserving reserving = new Reserving(cluster);

    @BeforeEach
    void twoPartitions() {
        cluster.partition("a", 3);
        cluster.partition("b", 2);
    }

    @Test
    void theSmallestPartitionThatHasRoomGetsIt() {
        assertThat(partitionFor(SOON + "select=2:ncpus=4")).isEqualTo("b");
        assertThat(partitionFor(SOON + "select=2:ncpus=4")).isEqualTo("a");
        assertThat(partitionFor(SOON + "select=1:ncpus=4")).isEqualTo("a");
        assertThat(reserving.ask(SOON + "select=1:ncpus=1").state()).isEqualTo(DENIED);
    }

    @Test
    void aDenialGivesEachSchedulersReasonAndLeavesNothing() {
        ReservationVerdict verdict = reserving.ask(SOON + "select=4:ncpus=4");
        assertThat(verdict.state()).isEqualTo(DENIED);
        assertThat(verdict.reasons())
                .map(ReservationVerdict.Objection::scheduler)
                .containsExactlyInAnyOrder("default", "sa", "sb");
        assertThat(cluster.server.view().reservations().all()).isEmpty();
        assertThat(cluster.server.view().queue("R0")).isEmpty();
    }

    @Test
    void requestsThatRaceForTheSameNodesAreEachPlacedOrDenied() {
        List<String> ids = IntStream.range(0, 7)
                .mapToObj(i -> reserving.post(ALICE, SOON + "select=1:ncpus=4"))
                .toList();
        cluster.settle();
        assertThat(ids)
                .map(id -> reserving.verdict(id).state())
                .containsExactlyInAnyOrder(CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED, DENIED, DENIED);
    }

    @Test
    void aSlowSchedulerDelaysTheAnswerByTwoSecondsAtMost() {
        cluster.sched("sb").freeze(true);
        String id = reserving.ask(SOON + "select=1:ncpus=4").id();
        assertThat(reserving.verdict(id).state()).isEqualTo(UNCONFIRMED);
        cluster.pass(2);
        assertThat(reserving.get(id).partition()).isEqualTo("a");
    }

    @Test
    void whatOnlyAMissingSchedulerCouldHoldWaitsForIt() {
        cluster.sched("sa").cut();
        ReservationVerdict verdict = reserving.ask(SOON + "select=3:ncpus=4");
        assertThat(verdict.state()).isEqualTo(UNCONFIRMED);
        assertThat(reserving.status(verdict.id()).get("comment").asText())
                .contains("scheduler sa (partition a): it is not running");
        assertThat(reserving.ask(SOON + "select=4:ncpus=4").state())
                .as("too large for the missing one too")
                .isEqualTo(DENIED);

        cluster.startSched("sa");
        cluster.pass(2);
        assertThat(reserving.verdict(verdict.id()).state()).isEqualTo(CONFIRMED);
    }

    @Test
    void theEarliestSlotMayBeInAnyPartition() {
        cluster.submit("qa", "select=3:ncpus=4,walltime=500");
        cluster.submit("qb", "select=2:ncpus=4,walltime=900");
        String id = reserving.confirmed("earliest duration=1000 select=2:ncpus=4");
        assertThat(reserving.get(id).partition()).isEqualTo("a");
        assertThat(reserving.startsIn(id)).isEqualTo(500);
        assertThat(reserving.startsIn(reserving.confirmed("earliest duration=60 select=2:ncpus=4")))
                .isEqualTo(900);
    }

    @Test
    void namingASchedulerAsksNoOther() {
        assertThat(partitionFor(SOON + "select=1:ncpus=4 sched=sa")).isEqualTo("a");
        assertThat(reserving.ask(SOON + "select=3:ncpus=4 sched=sb").reasons())
                .map(ReservationVerdict.Objection::scheduler)
                .containsExactly("sb");
    }

    @Test
    void aReservationForAJobStaysInItsPartition() {
        long first = cluster.submit("qb", "select=2:ncpus=4,walltime=300");
        long second = cluster.submit("qb", "select=2:ncpus=4,walltime=100");
        String id = reserving.confirmed("qmove=" + second);
        assertThat(reserving.get(id).partition()).isEqualTo("b");
        assertThat(cluster.server.job(second).queue()).isEqualTo(id);
        cluster.pass(301);
        assertThat(cluster.states(first, second)).isEqualTo("FR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"resv_enable=false", "max_resv=1", "max_resv_res.ncpus=5", "acl_resv_users=bob"})
    void anAdminCanSteerReservationsAway(String setting) {
        reserving.confirmed(BOB, SOON + "select=1:ncpus=4");
        cluster.qmgr("set sched sb " + setting);
        assertThat(reserving.ask(SOON + "select=1:ncpus=2 sched=sb").reasons())
                .singleElement()
                .extracting(ReservationVerdict.Objection::reason)
                .asString()
                .contains(setting.substring(0, setting.indexOf('=')));
        assertThat(partitionFor(SOON + "select=1:ncpus=2")).isEqualTo("a");
    }

    @Test
    void everyOccurrenceIsInOnePartition() {
        reserving.confirmed("start=7300 duration=60 select=1:ncpus=4 sched=sb");
        assertThat(partitionFor(SOON + "select=2:ncpus=4 rrule=FREQ=HOURLY;COUNT=3"))
                .isEqualTo("a");
        assertThat(ReservationVerdict.Objection.textOf(reserving
                        .ask(SOON + "select=2:ncpus=4 rrule=FREQ=HOURLY;COUNT=3")
                        .reasons()))
                .contains("for the occurrence of Mon Jan 12 15:48 1970");
    }

    private String partitionFor(String words) {
        return reserving.get(reserving.confirmed(words)).partition();
    }
}
