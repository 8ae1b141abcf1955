package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.TestServer.ALICE;
import static org.partita.server.TestServer.ROOT;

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
import org.partita.server.machine.Action;
import org.partita.server.machine.reservation.DeleteReservation;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;

/** Reservations, loans, jobs, node failures and scheduler deaths, with messages arriving in a random order. */
class DoubleBookingTest {
    private static final List<String> PARTITIONS = List.of("a", "b", "c");
    private static final int NODES = 3;
    private static final int SECONDS = 300;

    private final Ensemble cluster = new Ensemble();
    private final Reserving reserving = new Reserving(cluster);
    private final Set<Action> seen = EnumSet.noneOf(Action.class);
    private Random random;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noCpuIsEverPromisedTwice(long seed) {
        random = new Random(seed);
        for (String partition : PARTITIONS) {
            cluster.partition(partition, NODES);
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
                cluster.stir(random);
            }
        }
        assertThat(faults).isEmpty();
        assertThat(seen).contains(Action.CONFIRMED, Action.DENIED, Action.STARTED, Action.ENDED);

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
        cluster.server.writer.addObserver(new Observer() {
            @Override
            public void committed(List<Committed> changes) {
                changes.forEach(change -> seen.add(change.entry().action()));
                try {
                    new Bookings(cluster.server.view(), cluster.server.now()).check();
                } catch (AssertionError fault) {
                    faults.add(fault);
                }
            }

            @Override
            public void reloaded() {
                faults.add(new AssertionError("a command broke its contract"));
            }
        });
        return faults;
    }

    private void act() {
        String partition = PARTITIONS.get(random.nextInt(PARTITIONS.size()));
        String node = partition + (1 + random.nextInt(NODES));
        List<Reservation> reservations =
                List.copyOf(cluster.server.view().reservations().all());
        String some = reservations.isEmpty()
                ? "R0"
                : reservations.get(random.nextInt(reservations.size())).queue();
        try {
            switch (random.nextInt(24)) {
                case 0, 1, 2 -> reserving.post(ALICE, times() + " " + String.join(" ", shape()));
                case 3 ->
                    reserving.post(
                            ALICE, "earliest duration=" + (5 + random.nextInt(30)) + " " + String.join(" ", shape()));
                case 4 -> reserving.post(ALICE, times() + " rrule=FREQ=MINUTELY;COUNT=3 " + String.join(" ", shape()));
                case 5 ->
                    reserving.post(
                            ALICE,
                            (random.nextBoolean() ? "qmove=" : "job=")
                                    + cluster.server.view().jobs().stream()
                                            .map(Job::id)
                                            .skip(random.nextInt(10))
                                            .findFirst()
                                            .orElse(0L));
                case 6 ->
                    cluster.head()
                            .desk
                            .alter(
                                    ALICE,
                                    some,
                                    reserving.form(random.nextBoolean() ? times() : "end=" + (1 + random.nextInt(60))));
                case 7 -> {
                    if (random.nextInt(4) == 0) {
                        reserving.post(ROOT, times() + " hosts=" + node);
                    } else {
                        cluster.server.run(new DeleteReservation(ROOT, some));
                    }
                }
                case 8 -> cluster.mom(node).cut();
                case 9 -> cluster.sched("s" + partition).cut();
                case 10, 11, 12, 13 -> restart(partition);
                case 14, 15, 16 -> submit(some);
                default -> submit(random.nextBoolean() ? "qa" : "q" + partition);
            }
        } catch (Refusal impossible) {
            // Random requests are often impossible, and the server has checked that a refusal changes nothing.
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
        cluster.post(
                ALICE,
                1 + random.nextInt(30),
                String.join(",", shape()) + ",walltime=" + (1 + random.nextInt(40)),
                "queue=" + queue);
    }

    private void restart(String partition) {
        if (!cluster.sched("s" + partition).isOpen()) {
            cluster.startSched("s" + partition);
        }
        IntStream.rangeClosed(1, NODES)
                .mapToObj(i -> partition + i)
                .filter(node -> !cluster.mom(node).isOpen())
                .forEach(cluster::startMom);
    }

    private void mendAll() {
        PARTITIONS.forEach(this::restart);
        ClusterState view = cluster.server.view();
        for (int second = 0;
                second < 10 * SECONDS
                        && !(view.jobs().isEmpty() && view.reservations().all().isEmpty());
                second++) {
            cluster.pass(1);
        }
    }
}
