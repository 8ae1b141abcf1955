package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.List;
import java.util.Random;
import org.partita.core.cluster.Node;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.reservation.Reservation;
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;
import org.partita.server.machine.reservation.DeleteReservation;
import org.partita.server.machine.reservation.RequestReservation;

/** The rest of the simulation's workload: the site's configuration, changes to it, and reservations of each kind. */
final class SiteWorkload {
    /** The queue qp refuses her. */
    static final Caller CAROL = TestServer.user("carol");

    static final long MOST_SECONDS_IN_QP = 7200;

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

    /** Where the workload's jobs can all finish. */
    private static final List<String> USUAL = List.of(
            "unset queue express partition",
            "unset queue workq partition",
            "unset node n2 partition",
            "set node p2 partition=p",
            "set queue qp max_run=[u:PBS_GENERIC=3]",
            "set queue express started=true",
            "unset server default power_idle_time",
            "delete budget each");

    private final Ensemble cluster;
    private final Reserving reserving;
    private final Random random;

    SiteWorkload(Ensemble cluster, Random random) {
        this.cluster = cluster;
        this.random = random;
        reserving = new Reserving(cluster);
    }

    /** Each seed has some of the features. */
    void setUp() {
        cluster.qmgr("set queue qp acl_users=-carol acl_user_enable=true resources_max.walltime=" + MOST_SECONDS_IN_QP);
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
        Caller caller = pick(List.of(TestServer.ALICE, TestServer.BOB, CAROL, TestServer.ROOT));
        String when = "start=" + (1 + random.nextInt(70)) + " duration=" + pick(List.of(8, 20, 600, 3 * 86_400));
        String size = " select=" + (1 + random.nextInt(2)) + ":ncpus=" + pick(List.of("1", "4", "2:mem=4gb"));
        List<Job> jobs = List.copyOf(cluster.server.view().jobs());
        int kind = random.nextInt(jobs.isEmpty() ? 5 : 8);
        if (kind >= 5) {
            Job job = pick(jobs);
            request(
                    TestServer.user(job.spec().owner().user()),
                    (job.isPending() ? "qmove=" : "job=") + JobIds.brief(job.id()) + " delete_idle_time=3");
        } else if (kind == 4) {
            request(TestServer.ROOT, when + " hosts=" + pick(List.of("n1", "n1,n2", "p1")));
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
        Caller owner = TestServer.user(reservation.spec().owner().user());
        String chunk = reservation.request().select().text().replaceFirst("^\\d+", "1");
        String change = pick(List.of(
                "duration=30", "duration=" + 2 * MOST_SECONDS_IN_QP, "start=5 duration=9", "select=" + chunk, ""));
        expectAnswer(
                change.isEmpty()
                        ? cluster.server.writer.execute(new DeleteReservation(owner, reservation.queue()))
                        : cluster.head().desk.alter(owner, reservation.queue(), reserving.form(change)));
    }

    /** Takes away whatever may rightly keep a job from starting for days. Some of it is refused while jobs run. */
    void clearTheWay() {
        USUAL.forEach(this::qmgr);
        // A node whose link broke as it was put to sleep counts as down, and no server wakes it.
        cluster.server
                .view()
                .downNodes()
                .filter(node -> !node.power().sleeps())
                .forEach(node -> cluster.switches.switchOnByHand(node.name()));
        cluster.server
                .view()
                .nodes()
                .filter(Node::isOffline)
                .map(Node::name)
                .toList()
                .forEach(node -> qmgr("set node " + node + " state=free"));
        List.copyOf(cluster.server.view().reservations().all())
                .forEach(reservation ->
                        cluster.server.writer.execute(new DeleteReservation(TestServer.ROOT, reservation.queue())));
    }

    private void request(Caller caller, String words) {
        expectAnswer(cluster.server.writer.execute(new RequestReservation(caller, reserving.form(words), null)));
    }

    private void qmgr(String line) {
        expectAnswer(cluster.server.writer.execute(TestServer.configure(TestServer.ROOT, line)));
    }

    /** A refusal is an answer too. Any other failure breaks the writer's contract, which the simulation checks. */
    private static void expectAnswer(Future<?> reply) {
        if (reply.failed()) {
            assertThat(reply.cause()).isInstanceOf(Refusal.class);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
