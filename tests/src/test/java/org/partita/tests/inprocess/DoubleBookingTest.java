package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.server.reservation.command.DeleteReservation;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.WriterObserver;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.OverbookingChecker;
import org.partita.tests.simulation.ReservationFixture;

/**
 * Checks that no CPU is booked twice under reservations, loans, jobs, node failures and scheduler crashes, with
 * messages arriving in a random order.
 */
class DoubleBookingTest {
    private static final List<String> PARTITIONS = List.of("a", "b", "c");
    private static final int NODES = 3;
    private static final int SECONDS = 300;

    private final InProcessCluster cluster = new InProcessCluster();
    private final ReservationFixture reservations = new ReservationFixture(cluster);
    private final Set<ChangeAction> seen = EnumSet.noneOf(ChangeAction.class);
    private Random random;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noCpuIsEverPromisedTwice(long seed) {
        random = new Random(seed);
        for (String partition : PARTITIONS) {
            cluster.addPartition(partition, NODES);
            cluster.qmgr(
                    "set partition " + partition + " lend_enable=true borrow_enable=true lend_grace="
                            + random.nextInt(10),
                    "set queue q" + partition + " kill_delay=1");
        }
        List<AssertionError> faults = watch();
        for (int second = 0; second < SECONDS && faults.isEmpty(); second++) {
            cluster.tick();
            for (int step = 0; step < 150; step++) {
                if (random.nextInt(150) == 0) {
                    act();
                }
                cluster.stepRandomly(random);
            }
        }
        assertThat(faults).isEmpty();
        assertThat(seen)
                .contains(ChangeAction.CONFIRMED, ChangeAction.DENIED, ChangeAction.STARTED, ChangeAction.ENDED);

        mendAll();
        assertThat(faults).isEmpty();
        assertThat(cluster.server.view().jobs())
                .as("jobs that are stuck")
                .map(job -> job.id() + " " + job.queue() + " " + job.state().letter())
                .isEmpty();
        assertThat(cluster.server.view().reservations().all()).isEmpty();
    }

    private List<AssertionError> watch() {
        List<AssertionError> faults = new ArrayList<>();
        cluster.server.writer.addObserver(new WriterObserver() {
            @Override
            public void onCommitted(List<CommittedChange> changes) {
                changes.forEach(change -> seen.add(change.entry().action()));
                try {
                    new OverbookingChecker(cluster.server.view(), cluster.server.now()).check();
                } catch (AssertionError fault) {
                    faults.add(fault);
                }
            }

            @Override
            public void onReloaded() {
                faults.add(new AssertionError("a command broke its contract"));
            }
        });
        return faults;
    }

    private void act() {
        String partition = PARTITIONS.get(random.nextInt(PARTITIONS.size()));
        String node = partition + (1 + random.nextInt(NODES));
        List<Reservation> existing =
                List.copyOf(cluster.server.view().reservations().all());
        String some = existing.isEmpty()
                ? "R0"
                : existing.get(random.nextInt(existing.size())).queue();
        try {
            switch (random.nextInt(24)) {
                case 0, 1, 2 -> reservations.requestOnly(ALICE, times() + " " + String.join(" ", shape()));
                case 3 ->
                    reservations.requestOnly(
                            ALICE, "earliest duration=" + (5 + random.nextInt(30)) + " " + String.join(" ", shape()));
                case 4 ->
                    reservations.requestOnly(
                            ALICE, times() + " rrule=FREQ=MINUTELY;COUNT=3 " + String.join(" ", shape()));
                case 5 ->
                    reservations.requestOnly(
                            ALICE,
                            (random.nextBoolean() ? "qmove=" : "job=")
                                    + cluster.server.view().jobs().stream()
                                            .map(Job::id)
                                            .skip(random.nextInt(10))
                                            .findFirst()
                                            .orElse(0L));
                case 6 ->
                    cluster.activeServer()
                            .assembly
                            .reservations
                            .confirmer
                            .alter(
                                    ALICE,
                                    some,
                                    reservations.parseRequest(
                                            random.nextBoolean() ? times() : "end=" + (1 + random.nextInt(60))));
                case 7 -> {
                    if (random.nextInt(4) == 0) {
                        reservations.requestOnly(ROOT, times() + " hosts=" + node);
                    } else {
                        cluster.server.run(new DeleteReservation(ROOT, some));
                    }
                }
                case 8 -> cluster.momLink(node).disconnect();
                case 9 -> cluster.schedLink("s" + partition).disconnect();
                case 10, 11, 12, 13 -> restart(partition);
                case 14, 15, 16 -> submit(some);
                default -> submit(random.nextBoolean() ? "qa" : "q" + partition);
            }
        } catch (Refusal impossible) {
            // Random requests are often impossible. The test server has already checked that the refusal changed
            // nothing.
        }
    }

    private String times() {
        return "start=" + random.nextInt(60) + " duration=" + (5 + random.nextInt(30));
    }

    private List<String> shape() {
        return List.of(
                "select=" + (1 + random.nextInt(NODES)) + ":ncpus=" + (1 + random.nextInt(4)),
                "place=" + List.of("free", "free", "scatter", "excl").get(random.nextInt(4)));
    }

    private void submit(String queue) {
        cluster.submitOnly(
                ALICE,
                1 + random.nextInt(30),
                String.join(",", shape()) + ",walltime=" + (1 + random.nextInt(40)),
                "queue=" + queue);
    }

    private void restart(String partition) {
        if (!cluster.schedLink("s" + partition).isOpen()) {
            cluster.startSched("s" + partition);
        }
        IntStream.rangeClosed(1, NODES)
                .mapToObj(i -> partition + i)
                .filter(node -> !cluster.momLink(node).isOpen())
                .forEach(cluster::startMom);
    }

    private void mendAll() {
        PARTITIONS.forEach(this::restart);
        ClusterState view = cluster.server.view();
        for (int second = 0;
                second < 10 * SECONDS
                        && !(view.jobs().isEmpty() && view.reservations().all().isEmpty());
                second++) {
            cluster.advance(1);
        }
    }
}
