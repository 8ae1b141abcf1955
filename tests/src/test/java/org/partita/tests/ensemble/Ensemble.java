package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.core.api.CheckReport;
import org.partita.core.api.Explanation;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.Ledger;
import org.partita.core.fixture.Build;
import org.partita.core.job.RunId;
import org.partita.server.TestServer;
import org.partita.server.check.Audit;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.Submit;
import org.partita.server.overview.Surveyor;
import org.partita.server.overview.Timeline;
import org.partita.server.overview.TimelineDraft;
import org.partita.server.routing.Runner;
import org.partita.server.status.Audience;
import org.partita.server.status.Explainer;

/** The real server, schedulers and moms in one thread, with fake shepherds, a fake store and fake clocks. */
final class Ensemble {
    private static final int MOST_ROUNDS = 10_000;

    /** That of the server that took over last. */
    TestServer server = new TestServer();

    final FakeSwitches switches = new FakeSwitches(this);
    private Head head = new Head(server, switches);
    private final Map<String, FakeHost> hosts = new LinkedHashMap<>();
    private final Map<String, Seat> seats = new LinkedHashMap<>();
    private boolean isSabotaged;

    Ensemble() {
        startSched(Sched.DEFAULT);
    }

    Head head() {
        return head;
    }

    /** That server begins a term. Nobody tells the one before, or the daemons. */
    void handTo(Head next) {
        head = next;
        server = next.server;
        server.writer.open();
    }

    FakeHost host(String node) {
        return hosts.get(node);
    }

    Collection<FakeHost> hosts() {
        return hosts.values();
    }

    Collection<Seat> seats() {
        return seats.values();
    }

    /** Partition p has the scheduler sp, the queue qp, and the nodes p1, p2 and so on, with 4 CPUs each. */
    void partition(String name, int nodes) {
        nodes(name, nodes);
        server.queue("q" + name, "partition=" + name);
        server.qmgr("create sched s" + name + " partition=" + name + " scheduling=true");
        startSched("s" + name);
        settle();
    }

    /** The nodes of such a partition, and nothing else. */
    void nodes(String name, int nodes) {
        for (int i = 1; i <= nodes; i++) {
            startMom(name + i);
            settle();
            server.qmgr("set node " + name + i + " partition=" + name);
        }
    }

    void qmgr(String... lines) {
        server.qmgr(lines);
        settle();
    }

    void startSched(String name) {
        Seat seat = new Seat(server.view().sched(name).orElseThrow(), () -> server.now(), () -> head.elapsed());
        seats.put(name, seat);
        seat.dial(head);
    }

    void startMom(String node) {
        hosts.computeIfAbsent(node, name -> new FakeHost(name, () -> head.elapsed()))
                .dial(head);
    }

    Wire<?, ?> sched(String name) {
        return seats.get(name).wire();
    }

    Wire<?, ?> mom(String node) {
        return hosts.get(node).wire();
    }

    /** Until this is called, every test also shows that the server sees no fault where there is none. */
    void allowFaults() {
        isSabotaged = true;
    }

    void loseTrackOn(String node) {
        hosts.get(node).loseTrack();
    }

    Set<RunId> runsOn(String node) {
        return hosts.get(node).shepherds.going();
    }

    List<Alert> alerts() {
        return head.alerts.inForce();
    }

    List<CheckReport.Finding> check() {
        Audit audit = new Audit(server.view(), head.comments, Role.MANAGER);
        while (audit.advance()) {
            settle();
        }
        return audit.report(List.of()).findings();
    }

    /** Submits a job that runs for so many seconds, and lets nothing else happen. */
    long post(Caller caller, long seconds, String resources, String attributes) {
        return server.run(new Submit(
                caller,
                Submission.verbatim(
                        Long.toString(seconds), null, null, Build.pairs(attributes), Build.pairs(resources), null),
                null));
    }

    /** A job of Alice's that runs until it is ended. */
    long submit(String queue, String resources) {
        long job = post(TestServer.ALICE, Integer.MAX_VALUE, resources, "queue=" + queue);
        settle();
        return job;
    }

    /** Submits as the REST route does, and lets nothing else happen. */
    Future<Long> route(Submit submit) {
        return head.jobRouter.route(submit, server.writer::execute);
    }

    /** As qrun does. */
    void run(long job) {
        settled(new Runner(server.writer, head.questions)
                .run(TestServer.ROOT, server.view().jobOrSubjob(job).orElseThrow()));
    }

    Explanation dryRun(Submit submit) {
        return settled(head.jobRouter
                .route(submit, Future::succeededFuture)
                .compose(new Explainer(server.writer, head.questions, head.comments)::dryRun));
    }

    /** The server loads its state again, and every daemon dials anew. */
    void restart() {
        server.writer.open();
        List.copyOf(hosts.keySet()).stream().filter(switches::isOn).forEach(this::startMom);
        List.copyOf(seats.keySet()).forEach(this::startSched);
        settle();
    }

    double usage(String sched, String entity) {
        return Ledger.of(server.view(), server.view().sched(sched).orElseThrow(), server.now())
                        .usage()
                        .getOrDefault(entity, Ledger.LEAST)
                - Ledger.LEAST;
    }

    List<String> deputies() {
        return server.view().scheds().filter(Sched::isDeputy).map(Sched::name).toList();
    }

    String states(long... jobs) {
        return LongStream.of(jobs)
                .mapToObj(job -> String.valueOf(server.state(job)))
                .collect(Collectors.joining());
    }

    List<String> nodesOf(long job) {
        return server.job(job)
                .activeRun()
                .orElseThrow()
                .placement()
                .nodes()
                .distinct()
                .toList();
    }

    String comment(long job) {
        // A plan is published a moment after its pass.
        pass(1);
        return head.comments.comment(server.view(), server.job(job));
    }

    Surveyor surveyor() {
        return new Surveyor(server.writer, head.schedLinks, head.questions, head.alarms);
    }

    Timeline timeline(Caller caller, String sched, long seconds) {
        pass(1);
        Audience audience = Audience.of(caller, server.writer.role(caller), List.of());
        return new TimelineDraft(
                        server.view(),
                        server.view().sched(sched).orElseThrow(),
                        audience,
                        server.now(),
                        server.now() + seconds)
                .with(head.schedLinks.plan(sched));
    }

    Explanation explain(long job) {
        return settled(new Explainer(server.writer, head.questions, head.comments).explain(server.job(job)));
    }

    <T> T settled(Future<T> answer) {
        settle();
        assertThat(answer.isComplete()).as("answered").isTrue();
        if (answer.failed()) {
            throw (RuntimeException) answer.cause();
        }
        return answer.result();
    }

    void pass(long seconds) {
        for (long i = 0; i < seconds; i++) {
            tick();
            settle();
        }
    }

    /** One second goes by, and no message arrives. */
    void tick() {
        head.advance();
        hosts.values().forEach(FakeHost::work);
        switches.tick();
        head.rounds.make();
        head.alerts.tick();
        if (!isSabotaged && !head.bulletins.isEmpty()) {
            assertThat(alerts())
                    .as("false alarms")
                    .noneMatch(alert ->
                            alert.kind() == AlertKind.IDLE_WHILE_JOBS_WAIT || alert.kind() == AlertKind.RUNS_DIFFERED);
        }
        // As the supervisor does. One that a test has cut off stays so.
        seats.keySet().removeIf(name -> server.view().sched(name).isEmpty());
        deputies().stream().filter(name -> !seats.containsKey(name)).forEach(this::startSched);
    }

    /** Runs until nobody has anything left to say. */
    void settle() {
        for (int round = 0; round < MOST_ROUNDS; round++) {
            seats.values().forEach(Seat::act);
            boolean any = false;
            for (Wire<?, ?> wire : wires()) {
                while (wire.deliverUp() || wire.deliverDown()) {
                    any = true;
                }
            }
            if (!any) {
                assertThat(server.writer.isWritable())
                        .as("every command kept its contract")
                        .isTrue();
                return;
            }
        }
        throw new AssertionError("the daemons never stop talking");
    }

    /** Lets one message arrive, or one scheduler plan on what it has heard so far. */
    void stir(Random random) {
        List<Wire<?, ?>> wires = wires();
        List<Seat> schedulers = List.copyOf(seats.values());
        Wire<?, ?> wire = random.nextBoolean()
                ? wires.get(random.nextInt(wires.size()))
                : schedulers.get(random.nextInt(schedulers.size())).wire();
        switch (random.nextInt(5)) {
            case 0 -> schedulers.get(random.nextInt(schedulers.size())).act();
            case 1, 2 -> wire.deliverUp();
            default -> wire.deliverDown();
        }
    }

    private List<Wire<?, ?>> wires() {
        List<Wire<?, ?>> wires = new ArrayList<>();
        seats.values().forEach(seat -> wires.add(seat.wire()));
        hosts.values().forEach(host -> wires.add(host.wire()));
        return wires;
    }
}
