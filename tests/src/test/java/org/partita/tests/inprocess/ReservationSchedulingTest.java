package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.api.ReservationResponse.State.CONFIRMED;
import static org.partita.core.api.ReservationResponse.State.DENIED;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;
import static org.partita.server.StateMachineFixture.refusal;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.Reservation;
import org.partita.server.reservation.command.DeleteReservation;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

class ReservationSchedulingTest {
    private static final String TWO_NODES = "start=100 duration=60 select=2:ncpus=4";

    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);

    @BeforeEach
    void onePartition() {
        cluster.addPartition("a", 3);
    }

    @Test
    void itsJobsStartWithItWhateverTheirWalltimeAndEndWithIt() {
        String id = reservations.reserve(TWO_NODES);
        long endless = cluster.submit(id, "select=1:ncpus=4");
        long tooLong = cluster.submit(id, "select=1:ncpus=4,walltime=9999");
        long noRoom = cluster.submit(id, "select=1:ncpus=1");
        assertThat(cluster.explain(endless).reservationStart()).isEqualTo(cluster.server.now() + 100);
        cluster.advance(99);
        assertThat(cluster.states(endless, tooLong, noRoom)).isEqualTo("QQQ");
        cluster.advance(1);
        assertThat(cluster.states(endless, tooLong, noRoom)).isEqualTo("RRQ");
        cluster.advance(60 + 10);
        assertThat(cluster.states(endless, tooLong, noRoom)).isEqualTo("FFF");
        cluster.advance(1);
        assertThat(reservations.exists(id)).isFalse();
        assertThat(cluster.server.view().queue(id)).isEmpty();
    }

    @Test
    void otherJobsUseItsNodesOnlyIfTheyEndBeforeIt() {
        reservations.reserve("start=100 duration=60 select=3:ncpus=4");
        long fits = cluster.submit("qa", "select=1:ncpus=4,walltime=100");
        long overlaps = cluster.submit("qa", "select=1:ncpus=4,walltime=101");
        assertThat(cluster.states(fits, overlaps)).isEqualTo("RQ");
        assertThat(cluster.comment(overlaps)).contains("conflict with reservation");
        assertThat(cluster.explain(overlaps).forecast().start().at()).isEqualTo(cluster.server.now() + 159);
        cluster.advance(158);
        assertThat(cluster.states(overlaps)).isEqualTo("Q");
        cluster.advance(1);
        assertThat(cluster.states(overlaps)).isEqualTo("R");
    }

    @Test
    void aRunningJobStandsInTheWayUntilItsWalltimeEnds() {
        cluster.submit("qa", "select=3:ncpus=4,walltime=101");
        assertThat(reservations.requestAndAwait(TWO_NODES).state()).isEqualTo(DENIED);
        assertThat(reservations
                        .requestAndAwait("start=101 duration=60 select=2:ncpus=4")
                        .state())
                .isEqualTo(CONFIRMED);
    }

    @Test
    void itSharesANodeWithOtherJobs() {
        String id = reservations.reserve("start=1 duration=60 select=3:ncpus=3 place=scatter");
        cluster.advance(1);
        long inside = cluster.submit(id, "select=3:ncpus=3");
        long outside = cluster.submit("qa", "select=3:ncpus=1");
        long more = cluster.submit("qa", "select=1:ncpus=1");
        assertThat(cluster.states(inside, outside, more)).isEqualTo("RRQ");
    }

    @Test
    void aJobTakesWhatItsReservationDidNotAskForFromTheNode() {
        String id = reservations.reserve("start=1 duration=60 select=1:ncpus=4");
        cluster.advance(1);
        long first = cluster.submit(id, "select=1:ncpus=1:mem=6gb");
        long second = cluster.submit(id, "select=1:ncpus=1:mem=6gb");
        assertThat(cluster.states(first, second)).isEqualTo("RQ");
    }

    @Test
    void onlyThoseItNamesMayUseIt() {
        String closed = reservations.reserve("start=100 duration=60 ncpus=1");
        String shared = reservations.reserve("start=100 duration=60 ncpus=1 Authorized_Users=bob");
        assertThat(refusal(() -> cluster.submitOnly(BOB, 1, "", "queue=" + closed))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
        assertThat(cluster.states(cluster.submitOnly(BOB, 1, "", "queue=" + shared), cluster.submit(shared, "")))
                .isEqualTo("QQ");
        assertThat(refusal(() -> cluster.server.run(new DeleteReservation(BOB, shared)))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "resv_enable=false",
                "acl_resv_users=bob acl_resv_user_enable=true",
                "acl_resv_groups=staff acl_resv_group_enable=true",
                "acl_resv_hosts=login acl_resv_host_enable=true"
            })
    void theServerCanRefuseReservationsAndStillTakeJobs(String settings) {
        cluster.qmgr("set server default " + settings);
        assertThat(refusal(() -> reservations.requestAndAwait(TWO_NODES)))
                .hasMessageContaining(settings.substring(0, settings.indexOf('=')));
        assertThat(cluster.states(cluster.submit("qa", ""))).isEqualTo("R");
    }

    @Test
    void jobsDoNotEscapeAReservationWhoseNodesMaintenanceHasTaken() {
        cluster.addPartition("b", 1);
        long job = cluster.submit(reservations.reserve("start=10 duration=60 select=3:ncpus=4"), "ncpus=1");
        reservations.reserve(ROOT, "start=5 duration=30 hosts=a1,a2,a3");
        cluster.advance(34);
        assertThat(cluster.states(job)).isEqualTo("Q");
        cluster.advance(1);
        assertThat(cluster.states(job)).isEqualTo("R");
    }

    @Test
    void anOfferOfANodeThatHasJustFailedIsNotTaken() {
        String id = reservations.requestOnly(ALICE, TWO_NODES);
        while (cluster.schedLink("sa").deliverToDaemon()) {
            assertThat(reservations.get(id).hasReservedNodes()).isFalse();
        }
        cluster.momLink("a1").disconnect();
        cluster.runUntilIdle();
        assertThat(reservations.nodesOf(id)).containsExactly("a2", "a3");
    }

    @Test
    void aStandingReservationKeepsItsWaitingJobsForTheNextOccurrence() {
        String id = reservations.reserve("start=10 duration=60 select=1:ncpus=4 rrule=FREQ=HOURLY;COUNT=2");
        long first = cluster.submit(id, "ncpus=4");
        long second = cluster.submit(id, "ncpus=4");
        cluster.advance(100);
        assertThat(cluster.states(first, second)).isEqualTo("FQ");
        assertThat(reservations.status(id).get("reserve_index").asInt()).isEqualTo(2);
        cluster.advance(3510);
        assertThat(cluster.states(second)).isEqualTo("R");
        cluster.advance(75);
        assertThat(reservations.exists(id)).isFalse();
    }

    @Test
    void onlyAFailedNodeIsReplaced() {
        String id = reservations.reserve(TWO_NODES);
        assertThat(reservations.nodesOf(id)).containsExactly("a1", "a2");
        cluster.momLink("a1").disconnect();
        cluster.advance(1);
        assertThat(reservations.nodesOf(id)).containsExactly("a2", "a3");
    }

    @Test
    void withoutASpareNodeInItsPartitionItIsDegradedUntilThereIsOne() {
        cluster.addPartition("b", 4);
        String id = reservations.reserve(TWO_NODES + " sched=sa");
        long busy = cluster.submit("qa", "select=1:ncpus=4");
        cluster.qmgr("set node a2 state=offline");
        cluster.advance(1);
        assertThat(reservations.status(id).get("reserve_state").asText()).isEqualTo("RESV_DEGRADED");
        assertThat(reservations.status(id).get("comment").asText()).contains("node a2 is offline");

        cluster.server.delete(busy);
        cluster.advance(21);
        assertThat(reservations.status(id).get("reserve_state").asText()).isEqualTo("RESV_CONFIRMED");
        assertThat(reservations.nodesOf(id)).containsExactly("a1", "a3");
    }

    @Test
    void aRunningReservationIsRepairedTooAndItsJobsUseTheNewNode() {
        String id = reservations.reserve(TWO_NODES);
        cluster.advance(100);
        cluster.momLink("a2").disconnect();
        cluster.advance(1);
        assertThat(cluster.nodesOf(cluster.submit(id, "select=2:ncpus=4"))).containsExactly("a1", "a3");
    }

    @Test
    void maintenanceTakesHostsOfAnyPartitionAndDisplacesReservations() {
        cluster.addPartition("b", 1);
        String displaced = reservations.reserve(TWO_NODES);
        assertThat(refusal(() -> reservations.requestAndAwait("start=50 duration=100 hosts=a1,b1"))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
        String id = reservations.reserve(ROOT, "start=50 duration=100 hosts=a1,b1");
        cluster.advance(1);
        assertThat(reservations.nodesOf(displaced)).containsExactly("a2", "a3");
        long kept = cluster.submit("qb", "ncpus=1,walltime=60");
        long work = cluster.submitOnly(ROOT, 50, "select=2:ncpus=4", "queue=" + id);
        cluster.advance(50);
        assertThat(cluster.states(kept, work)).isEqualTo("QR");
        assertThat(cluster.nodesOf(work)).containsExactlyInAnyOrder("a1", "b1");
    }

    @Test
    void anAlterationThatIsDeniedChangesNothing() {
        String id = reservations.reserve(TWO_NODES);
        reservations.reserve("start=200 duration=60 select=3:ncpus=4");
        Reservation before = reservations.get(id);
        assertThat(reservations.alter(id, "end=201").state()).isEqualTo(DENIED);
        assertThat(reservations.get(id)).isEqualTo(before);
        assertThat(reservations.alter(id, "end=200").state()).isEqualTo(CONFIRMED);
        assertThat(reservations.get(id).timetable().first().seconds()).isEqualTo(100);
    }

    @Test
    void oneThatMovesGetsOtherNodesIfItsOwnAreTaken() {
        String id = reservations.reserve("start=100 duration=60 select=1:ncpus=4");
        reservations.reserve("start=200 duration=60 select=1:ncpus=4");
        assertThat(reservations.alter(id, "start=190 duration=60").state()).isEqualTo(CONFIRMED);
        assertThat(reservations.nodesOf(id)).containsExactly("a2");
    }

    @Test
    void aRunningOneCanBeExtendedAndShrunkAroundItsJobs() {
        String id = reservations.reserve("start=1 duration=60 select=3:ncpus=4");
        cluster.advance(1);
        long job = cluster.submit(id, "select=1:ncpus=4:vnode=a2");
        long outside = cluster.submit("qa", "select=2:ncpus=4");
        assertThat(reservations.alter(id, "select=1:ncpus=4").state()).isEqualTo(CONFIRMED);
        assertThat(reservations.nodesOf(id)).containsExactly("a2");
        assertThat(reservations.alter(id, "duration=120").state()).isEqualTo(CONFIRMED);
        cluster.advance(119);
        assertThat(cluster.states(job, outside)).isEqualTo("RR");
        assertThat(refusal(() -> reservations.alter(id, "select=2:ncpus=4")).code())
                .isEqualTo(ErrorCode.SELECT_NOT_SUBSET);
    }

    @Test
    void deletingItEndsItsJobsAndFreesItsNodes() {
        String id = reservations.reserve("start=1 duration=600 select=3:ncpus=4");
        cluster.advance(1);
        long running = cluster.submit(id, "select=3:ncpus=4");
        long waiting = cluster.submit(id, "ncpus=1");
        long outside = cluster.submit("qa", "ncpus=1");
        cluster.server.run(new DeleteReservation(ALICE, id));
        cluster.advance(12);
        assertThat(cluster.states(running, waiting, outside)).isEqualTo("FFR");
        assertThat(reservations.exists(id)).isFalse();
    }

    @Test
    void aRunningJobsResourcesCanBecomeAReservationThatEndsWhenIdle() {
        long job = cluster.submitOnly(ALICE, 20, "select=3:ncpus=4,walltime=600", "queue=qa");
        long outside = cluster.submit("qa", "ncpus=1");
        String id = reservations.reserve("job=" + job + " delete_idle_time=30");
        assertThat(cluster.server.job(job).queue()).isEqualTo(id);
        cluster.advance(45);
        assertThat(cluster.states(job, outside)).isEqualTo("FQ");
        cluster.advance(10);
        assertThat(cluster.states(outside)).isEqualTo("R");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        start=100                                        | give two of
        start=-100 duration=600                          | the start is in the past
        start=100 end=50                                 | the end must come after the start
        start=100 end=200 duration=60                    | 100 s apart
        start=100 duration=99999999999                   | within 100 years
        earliest end=100                                 | takes a duration
        start=100 duration=60 sched=nobody               | nobody
        start=100 duration=60 min_walltime=5             | only for jobs
        start=100 duration=60 rrule=FREQ=DAILY           | COUNT or UNTIL
        start=100 duration=60 rrule=FREQ=DAILY;COUNT=10001 | 10000
        qmove=77                                         | Unknown Job Id
        """)
    void anImpossibleRequestIsRefusedWithItsCause(String words, String cause) {
        assertThat(refusal(() -> reservations.requestAndAwait(words))
                        .getMessage()
                        .replace(",", ""))
                .contains(cause);
        assertThat(cluster.server.view().reservations().all()).isEmpty();
    }

    /** Requests many reservations in one transaction, which is faster. */
    private void requestMany(AuthenticatedCaller caller, int count) {
        RequestReservation request =
                new RequestReservation(caller, reservations.parseRequest("start=900 duration=60 ncpus=1"), null);
        cluster.server.run(transaction -> {
            for (int i = 0; i < count; i++) {
                request.decide(transaction);
            }
            return count;
        });
    }

    @Test
    void oneUserLeavesSlotsForOthersAndMaintenanceNeedsNone() {
        requestMany(ALICE, 500);
        assertThat(refusal(() -> requestMany(ALICE, 1)).line()).contains("reservations of one user may be at most 500");
        requestMany(BOB, 1);
        requestMany(ROOT, 9499);
        assertThat(refusal(() -> requestMany(BOB, 1)).line()).contains("reservations may be at most 10000");
        assertThat(reservations
                        .get(reservations.requestOnly(ROOT, "start=5 duration=30 hosts=a1"))
                        .hasReservedNodes())
                .isTrue();
    }

    @Test
    void aSpareNodeIsTakenEvenIfMoreHaveFailed() {
        String id = reservations.reserve(TWO_NODES + " place=scatter");
        cluster.momLink("a1").disconnect();
        cluster.momLink("a2").disconnect();
        cluster.qmgr("delete node a2");
        cluster.advance(2);
        assertThat(reservations.nodesOf(id)).containsExactly("a2", "a3");
        cluster.startMom("a1");
        cluster.advance(2);
        assertThat(reservations.nodesOf(id)).containsExactly("a1", "a3");
    }

    @Test
    void aRunningOneThatIsDegradedCanBeExtended() {
        String id = reservations.reserve("start=1 duration=60 select=3:ncpus=4");
        cluster.advance(1);
        cluster.momLink("a1").disconnect();
        cluster.momLink("a2").disconnect();
        cluster.qmgr("delete node a2");
        assertThat(reservations.alter(id, "duration=120").state()).isEqualTo(CONFIRMED);
    }

    @Test
    void aJobThatMissesTheReservationMadeForItGoesBackToItsQueue() {
        cluster.submitOnly(ALICE, 20, "select=3:ncpus=4,walltime=30", "queue=qa");
        long job = cluster.submit("qa", "ncpus=4,walltime=30");
        String id = reservations.reserve("qmove=" + job);
        cluster.schedLink("sa").disconnect();
        cluster.advance(70);
        assertThat(reservations.exists(id)).isFalse();
        assertThat(cluster.server.job(job).queue()).isEqualTo("qa");
        cluster.startSched("sa");
        cluster.runUntilIdle();
        assertThat(cluster.states(job)).isEqualTo("R");
    }
}
