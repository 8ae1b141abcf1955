package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.List;
import java.util.Random;
import org.partita.core.cluster.Node;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.reservation.Reservation;
import org.partita.server.StateMachineFixture;
import org.partita.server.reservation.command.DeleteReservation;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.server.state.AuthenticatedCaller;

/**
 * The part of the simulation's workload that is not jobs: the site's configuration, changes to it, and reservations of
 * every kind.
 */
final class AdminWorkload {
    /** A user whom the access list of queue qp refuses. */
    static final AuthenticatedCaller CAROL = StateMachineFixture.user("carol");

    static final long MAX_WALLTIME_IN_QP = 7200;

    private static final List<String> CHANGES = List.of(
            "set queue express partition=p",
            "unset queue express partition",
            "set queue workq partition=p",
            "unset queue workq partition",
            "set node n2 partition=p",
            "unset node n2 partition",
            "unset node p2 partition",
            "set node p2 partition=p",
            "set queue qp max_run=[u:PBS_GENERIC=1]",
            "set queue qp max_run=[u:PBS_GENERIC=3]",
            "set queue express started=false",
            "set queue express started=true",
            "unset queue workq resv_enable",
            "set queue workq resv_enable=true",
            "set budget each period=year",
            "set budget each period=month",
            "set node n1 state=offline",
            "set node n1 state=free");

    /** The commands that restore a configuration in which all of the workload's jobs can finish. */
    private static final List<String> RESET_COMMANDS = List.of(
            "unset queue express partition",
            "unset queue workq partition",
            "unset node n2 partition",
            "set node p2 partition=p",
            "set queue qp max_run=[u:PBS_GENERIC=3]",
            "set queue express started=true",
            "unset server default power_idle_time",
            "delete budget each");

    private final InProcessCluster cluster;
    private final ReservationFixture reservations;
    private final Random random;

    AdminWorkload(InProcessCluster cluster, Random random) {
        this.cluster = cluster;
        this.random = random;
        reservations = new ReservationFixture(cluster);
    }

    /** Turns on a random subset of the features. */
    void setUp() {
        cluster.qmgr("set queue qp acl_users=-carol acl_user_enable=true resources_max.walltime=" + MAX_WALLTIME_IN_QP);
        if (random.nextBoolean()) {
            String lending = " lend_enable=true borrow_enable=true lend_grace=" + random.nextInt(4);
            cluster.qmgr("set server default" + lending, "set partition p" + lending);
        }
        if (random.nextInt(3) == 0) {
            cluster.qmgr("create budget each user=bob amount=" + pick(List.of(1, 40, 1_000_000)) + " when_spent="
                    + pick(List.of("wait", "demote")));
        }
        if (random.nextInt(3) == 0) {
            cluster.qmgr(
                    "set server default power_sleep_command=/sleep power_wake_command=/wake power_idle_time=4 power_wake_time=30",
                    "set node n2 poweroff_eligible=true",
                    "set node p2 poweroff_eligible=true");
        }
    }

    void reconfigure() {
        qmgr(pick(CHANGES));
    }

    void reserve() {
        AuthenticatedCaller caller =
                pick(List.of(StateMachineFixture.ALICE, StateMachineFixture.BOB, CAROL, StateMachineFixture.ROOT));
        String when = "start=" + (1 + random.nextInt(70)) + " duration=" + pick(List.of(8, 20, 600, 3 * 86_400));
        String size = " select=" + (1 + random.nextInt(2)) + ":ncpus=" + pick(List.of("1", "4", "2:mem=4gb"));
        List<Job> jobs = List.copyOf(cluster.server.view().jobs());
        int kind = random.nextInt(jobs.isEmpty() ? 5 : 8);
        if (kind >= 5) {
            Job job = pick(jobs);
            request(
                    StateMachineFixture.user(job.spec().owner().user()),
                    (job.isPending() ? "qmove=" : "job=") + JobIds.formatShort(job.id()) + " delete_idle_time=3");
        } else if (kind == 4) {
            request(StateMachineFixture.ROOT, when + " hosts=" + pick(List.of("n1", "n1,n2", "p1")));
        } else {
            request(
                    caller,
                    size.strip() + " "
                            + List.of(
                                            when,
                                            when + " delete_idle_time=3",
                                            "earliest duration=15",
                                            "start=" + (1 + random.nextInt(70)) + " duration=10 rrule=FREQ="
                                                    + pick(List.of("MINUTELY", "DAILY")) + ";COUNT=4")
                                    .get(kind));
        }
    }

    void changeReservation() {
        List<Reservation> all = List.copyOf(cluster.server.view().reservations().all());
        if (all.isEmpty()) {
            return;
        }
        Reservation reservation = pick(all);
        AuthenticatedCaller owner =
                StateMachineFixture.user(reservation.spec().owner().user());
        String chunk = reservation.request().select().text().replaceFirst("^\\d+", "1");
        String change = pick(List.of(
                "duration=30", "duration=" + 2 * MAX_WALLTIME_IN_QP, "start=5 duration=9", "select=" + chunk, ""));
        expectAnswer(
                change.isEmpty()
                        ? cluster.server.writer.execute(new DeleteReservation(owner, reservation.queue()))
                        : cluster.activeServer()
                                .assembly
                                .reservations
                                .confirmer
                                .alter(owner, reservation.queue(), reservations.parseRequest(change)));
    }

    /**
     * Removes everything that may legitimately keep a job from starting for days. Some of these changes are refused
     * while jobs run.
     */
    void removeObstacles() {
        RESET_COMMANDS.forEach(this::qmgr);
        // A node whose link broke while it was being put to sleep counts as down, so no server wakes it.
        cluster.server
                .view()
                .downNodes()
                .filter(node -> !node.power().isAsleep())
                .forEach(node -> cluster.powerCommands.switchOnByHand(node.name()));
        cluster.server
                .view()
                .nodes()
                .filter(Node::isOffline)
                .map(Node::name)
                .toList()
                .forEach(node -> qmgr("set node " + node + " state=free"));
        List.copyOf(cluster.server.view().reservations().all())
                .forEach(reservation -> cluster.server.writer.execute(
                        new DeleteReservation(StateMachineFixture.ROOT, reservation.queue())));
    }

    private void request(AuthenticatedCaller caller, String options) {
        expectAnswer(cluster.server.writer.execute(
                new RequestReservation(caller, reservations.parseRequest(options), null)));
    }

    private void qmgr(String line) {
        expectAnswer(cluster.server.writer.execute(StateMachineFixture.configure(StateMachineFixture.ROOT, line)));
    }

    /**
     * A refusal is an acceptable answer. Any other failure breaks the writer's contract, which the simulation checks.
     */
    private static void expectAnswer(Future<?> reply) {
        if (reply.failed()) {
            assertThat(reply.cause()).isInstanceOf(Refusal.class);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
