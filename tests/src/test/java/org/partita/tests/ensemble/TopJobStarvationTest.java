package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.api.ReservationVerdict.State.CONFIRMED;
import static org.partita.core.api.ReservationVerdict.State.DENIED;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.BOB;
import static org.partita.server.TestServer.ROOT;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.ReservationVerdict;
import org.partita.server.machine.reservation.DeleteReservation;

/** Alice tries to keep Bob's long job off the only node with reservations that never begin. */
class TopJobStarvationTest {
    private static final String SOON = "start=700 duration=60 select=1:ncpus=4";
    private static final long ROUND_SECONDS = 600;

    private final Ensemble cluster = new Ensemble();
    private final Reserving reserving = new Reserving(cluster);
    private String reservation;
    private long topJob;

    @BeforeEach
    void blockALongJob() {
        cluster.partition("a", 1);
        reservation = reserving.confirmed(SOON);
        topJob = cluster.post(BOB, 9000, "ncpus=4,walltime=9000", "queue=qa");
        cluster.settle();
        assertThat(cluster.states(topJob)).isEqualTo("Q");
    }

    @Test
    void aReservationCannotSlideIntoATopJobsTime() {
        cluster.server.advance(ROUND_SECONDS);

        ReservationVerdict verdict = reserving.alter(reservation, "start=700 duration=60");

        assertThat(verdict.state()).isEqualTo(DENIED);
        assertThat(verdict.toString()).contains("would delay a top job");
        assertThat(reserving.alter(reservation, "start=20 duration=60").state()).isEqualTo(CONFIRMED);
        assertThat(reserving.alter(reservation, "start=9100 duration=60").state())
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
    void aJobThatIsAboutToStartCountsAsATopJob() {
        String next = reserving.confirmed("start=4000 duration=60 select=1:ncpus=4");
        cluster.server.advance(3600);
        cluster.pass(2);
        cluster.server.run(new DeleteReservation(ALICE, next));

        assertThat(reserving.ask(SOON).state()).isEqualTo(DENIED);
        assertThat(cluster.states(topJob)).isEqualTo("R");
    }

    @Test
    void theEarliestSlotComesAfterItAndAnOperatorGoesFirst() {
        reserving.confirmed(ROOT, "start=4000 duration=60 select=1:ncpus=4");
        cluster.server.advance(3600);
        cluster.pass(2);

        assertThat(reserving.startsIn(reserving.confirmed("earliest duration=1000 select=1:ncpus=4")))
                .isGreaterThan(9000);
        reserving.confirmed(ROOT, "start=1000 duration=60 select=1:ncpus=4");
    }

    @Test
    void aTopJobIsNotInTheWayOfItsOwnReservation() {
        reserving.confirmed(ROOT, "start=4000 duration=60 select=1:ncpus=4");
        cluster.server.advance(3600);
        cluster.pass(2);

        assertThat(reserving.startsIn(reserving.confirmed(BOB, "qmove=" + topJob)))
                .isLessThan(500);
    }

    /** Books the next reservation before it deletes the last, so that the node is never free. */
    private boolean rebook() {
        cluster.server.advance(ROUND_SECONDS);
        ReservationVerdict next = reserving.ask(SOON);
        cluster.server.run(new DeleteReservation(ALICE, reservation));
        cluster.settle();
        reservation = next.id();
        return next.state() == CONFIRMED;
    }
}
