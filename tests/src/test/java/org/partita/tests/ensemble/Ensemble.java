package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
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
import org.partita.core.wire.FromMom;
import org.partita.server.Rounds;
import org.partita.server.TestServer;
import org.partita.server.alert.Alerts;
import org.partita.server.alert.Bulletin;
import org.partita.server.check.Audit;
import org.partita.server.link.FakeAlarms;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.Submit;
import org.partita.server.meter.HoldMeter;
import org.partita.server.overview.Overview;
import org.partita.server.overview.Surveyor;
import org.partita.server.overview.Timeline;
import org.partita.server.overview.TimelineDraft;
import org.partita.server.power.PowerSaver;
import org.partita.server.routing.Forwarder;
import org.partita.server.routing.JobRouter;
import org.partita.server.routing.ReservationDesk;
import org.partita.server.routing.Runner;
import org.partita.server.staffing.Staffing;
import org.partita.server.status.Audience;
import org.partita.server.status.Explainer;
import org.partita.server.status.JobComments;
import org.partita.server.tree.JamWatch;
import org.partita.server.tree.Waits;

/** The real server and real schedulers in one thread, with fake moms, a fake store and a fake clock. */
final class Ensemble {
    private static final int MOST_ROUNDS = 10_000;

    final TestServer server = new TestServer();
    private final FakeAlarms alarms = new FakeAlarms();
    private final SchedQuestions questions = new SchedQuestions(alarms);
    private final MomLinks momLinks =
            new MomLinks(server.writer, id -> Future.succeededFuture(server.store.payload(id)));
    private final SchedLinks schedLinks = new SchedLinks(server.writer, questions, new SimpleMeterRegistry());
    final ReservationDesk desk =
            new ReservationDesk(server.writer, questions, schedLinks::isServing, alarms, ZoneOffset.UTC);
    private final JobComments comments = new JobComments(schedLinks::plan, ZoneOffset.UTC);
    private final Staffing staffing = new Staffing(server.writer, schedLinks);
    private final JobRouter jobRouter = new JobRouter(server.writer, questions, alarms);
    private final Forwarder forwarder = new Forwarder(server.writer);
    final Waits waits = new Waits(server.writer);
    final FakeSwitches switches = new FakeSwitches(this);
    private final PowerSaver power = new PowerSaver(server.writer, schedLinks::topJobs, switches);
    private final HoldMeter meter = new HoldMeter(server.writer, schedLinks::topJobs);
    private final JamWatch jams = new JamWatch(server.writer, waits, schedLinks, comments);
    final List<Bulletin> bulletins = new ArrayList<>();
    private final Alerts alerts = new Alerts(server.writer, momLinks, schedLinks, jams, comments, bulletins::add);
    private boolean isSabotaged;
    private final Rounds rounds = new Rounds(server.writer, desk, staffing, forwarder, waits, jams, power, meter);
    private final Map<String, FakeMom> moms = new LinkedHashMap<>();
    private final Map<String, Seat> seats = new LinkedHashMap<>();

    Ensemble() {
        List.of(momLinks, staffing, desk, forwarder, waits, power, meter).forEach(server.writer::addObserver);
        startSched(Sched.DEFAULT);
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
        seats.put(name, new Seat(server.view().sched(name).orElseThrow(), server::now, schedLinks));
    }

    void startMom(String node) {
        moms.computeIfAbsent(node, name -> new FakeMom(name, server::now)).dial(momLinks);
    }

    Wire<?, ?> sched(String name) {
        return seats.get(name).wire();
    }

    Wire<?, ?> mom(String node) {
        return moms.get(node).wire();
    }

    /** Until this is called, every test also shows that the server sees no fault where there is none. */
    void allowFaults() {
        isSabotaged = true;
    }

    void report(String node, FromMom message) {
        moms.get(node).wire().sendUp(message);
    }

    Set<RunId> runsOn(String node) {
        return moms.get(node).running();
    }

    List<Alert> alerts() {
        return alerts.inForce();
    }

    List<CheckReport.Finding> check() {
        Audit audit = new Audit(server.view(), comments, Role.MANAGER);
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
        return jobRouter.route(submit, server.writer::execute);
    }

    /** As qrun does. */
    void run(long job) {
        settled(new Runner(server.writer, questions)
                .run(TestServer.ROOT, server.view().jobOrSubjob(job).orElseThrow()));
    }

    Explanation dryRun(Submit submit) {
        return settled(jobRouter
                .route(submit, Future::succeededFuture)
                .compose(new Explainer(server.writer, questions, comments)::dryRun));
    }

    /** The server loads its state again, and every daemon dials anew. */
    void restart() {
        server.writer.open();
        List.copyOf(moms.keySet()).stream().filter(switches::isOn).forEach(this::startMom);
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
        return comments.comment(server.view(), server.job(job));
    }

    Overview overview() {
        return settled(new Surveyor(server.writer, schedLinks, questions).survey());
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
                .with(schedLinks.plan(sched));
    }

    Explanation explain(long job) {
        return settled(new Explainer(server.writer, questions, comments).explain(server.job(job)));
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
        server.advance(1);
        alarms.advance(Duration.ofSeconds(1));
        moms.values().forEach(FakeMom::endDueJobs);
        switches.tick();
        rounds.make();
        if (server.now() % FromMom.Roll.PERIOD.toSeconds() == 0) {
            moms.values().forEach(FakeMom::callRoll);
        }
        alerts.tick();
        if (!isSabotaged && !bulletins.isEmpty()) {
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
        moms.values().forEach(mom -> wires.add(mom.wire()));
        return wires;
    }
}
