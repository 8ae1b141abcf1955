package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.api.ReservationResponse.State.CONFIRMED;
import static org.partita.core.api.ReservationResponse.State.DENIED;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.ReservationResponse;
import org.partita.server.reservation.command.DeleteReservation;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Alice tries to keep Bob's long job off the only node with reservations that never begin. */
class TopJobStarvationTest {
    private static final String SOON = "start=700 duration=60 select=1:ncpus=4";
    private static final long ROUND_SECONDS = 600;

    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservationFixture = new ReservationFixture(cluster);
    private String reservation;
    private long topJob;

    @BeforeEach
    void blockALongJob() {
        cluster.addPartition("a", 1);
        reservation = reservationFixture.reserve(SOON);
        topJob = cluster.submitOnly(BOB, 9000, "ncpus=4,walltime=9000", "queue=qa");
        cluster.runUntilIdle();
        assertThat(cluster.states(topJob)).isEqualTo("Q");
    }

    @Test
    void aReservationCannotSlideIntoATopJobsTime() {
        cluster.server.advance(ROUND_SECONDS);

        ReservationResponse verdict = reservationFixture.alter(reservation, "start=700 duration=60");

        assertThat(verdict.state()).isEqualTo(DENIED);
        assertThat(verdict.toString()).contains("would delay a top job");
        assertThat(reservationFixture.alter(reservation, "start=20 duration=60").state())
                .isEqualTo(CONFIRMED);
        assertThat(reservationFixture
                        .alter(reservation, "start=9100 duration=60")
                        .state())
                .isEqualTo(CONFIRMED);
        assertThat(cluster.states(topJob)).isEqualTo("R");
    }

    @Test
    void bookingAnewDelaysATopJobOnlyInItsFirstHour() {
        int rebooked = 0;
        while (rebooked < 20 && rebook()) {
            rebooked++;
        }

        assertThat(rebooked).isEqualTo(5);
        assertThat(cluster.states(topJob)).isEqualTo("R");
    }

    @Test
    void aRunningReservationIsExtendedOnlyInATopJobsFirstHour() {
        cluster.server.advance(700);
        cluster.advance(2);
        assertThat(reservationFixture.alter(reservation, "duration=4000").state())
                .isEqualTo(CONFIRMED);
        cluster.server.advance(3000);
        cluster.advance(2);
        assertThat(reservationFixture.alter(reservation, "duration=8000").toString())
                .contains("DENIED", "would delay a top job");
        assertThat(reservationFixture.alter(reservation, "duration=3500").state())
                .isEqualTo(CONFIRMED);
    }

    @Test
    void aJobThatIsAboutToStartCountsAsATopJob() {
        String next = reservationFixture.reserve("start=4000 duration=60 select=1:ncpus=4");
        cluster.server.advance(3600);
        cluster.advance(2);
        cluster.server.run(new DeleteReservation(ALICE, next));

        assertThat(reservationFixture.requestAndAwait(SOON).state()).isEqualTo(DENIED);
        assertThat(cluster.states(topJob)).isEqualTo("R");
    }

    @Test
    void theEarliestSlotComesAfterItAndAnOperatorGoesFirst() {
        reservationFixture.reserve(ROOT, "start=4000 duration=60 select=1:ncpus=4");
        cluster.server.advance(3600);
        cluster.advance(2);

        assertThat(reservationFixture.secondsUntilStart(
                        reservationFixture.reserve("earliest duration=1000 select=1:ncpus=4")))
                .isGreaterThan(9000);
        reservationFixture.reserve(ROOT, "start=1000 duration=60 select=1:ncpus=4");
    }

    @Test
    void aTopJobIsNotInTheWayOfItsOwnReservation() {
        reservationFixture.reserve(ROOT, "start=4000 duration=60 select=1:ncpus=4");
        cluster.server.advance(3600);
        cluster.advance(2);

        assertThat(reservationFixture.secondsUntilStart(reservationFixture.reserve(BOB, "qmove=" + topJob)))
                .isLessThan(500);
    }

    /** Books the next reservation before it deletes the last, so that the node is never free. */
    private boolean rebook() {
        cluster.server.advance(ROUND_SECONDS);
        ReservationResponse next = reservationFixture.requestAndAwait(SOON);
        cluster.server.run(new DeleteReservation(ALICE, reservation));
        cluster.runUntilIdle();
        reservation = next.id();
        return next.state() == CONFIRMED;
    }
}
