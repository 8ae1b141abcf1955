package org.partita.tests.simulation;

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
import org.partita.core.api.ConfigCheckReport;
import org.partita.core.api.JobExplanation;
import org.partita.core.api.SubmitRequest;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.RunId;
import org.partita.server.StateMachineFixture;
import org.partita.server.config.check.ConfigCheck;
import org.partita.server.dashboard.OverviewBuilder;
import org.partita.server.dashboard.TimelineChart;
import org.partita.server.dashboard.TimelineChartBuilder;
import org.partita.server.http.JobViewer;
import org.partita.server.job.JobFeature;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.state.AuthenticatedCaller;

/**
 * Runs the real server, schedulers and moms in one thread, with fake shepherds, a fake store and fake clocks. The test
 * decides when each message arrives.
 */
public final class InProcessCluster {
    private static final int MAX_DELIVERY_ROUNDS = 10_000;

    /** The state machine of the server that took over most recently. */
    public StateMachineFixture server = new StateMachineFixture();

    public final FakePowerCommands powerCommands = new FakePowerCommands(this);
    private SimulatedServer activeServer = new SimulatedServer(server, powerCommands);
    private final Map<String, SimulatedNode> hosts = new LinkedHashMap<>();
    private final Map<String, InProcessScheduler> schedulers = new LinkedHashMap<>();
    private boolean areFaultsAllowed;

    public InProcessCluster() {
        startSched(Sched.DEFAULT);
    }

    public SimulatedServer activeServer() {
        return activeServer;
    }

    /** Makes the given server take the lease. Neither the previous server nor the daemons are told. */
    public void failOverTo(SimulatedServer next) {
        activeServer = next;
        server = next.server;
        server.writer.open();
    }

    public SimulatedNode host(String node) {
        return hosts.get(node);
    }

    public Collection<SimulatedNode> hosts() {
        return hosts.values();
    }

    Collection<InProcessScheduler> schedulers() {
        return schedulers.values();
    }

    /**
     * Adds a partition. Partition p gets the scheduler sp, the queue qp, and the nodes p1, p2 and so on, with 4 CPUs
     * each.
     */
    public void addPartition(String name, int nodes) {
        addNodes(name, nodes);
        server.createQueue("q" + name, "partition=" + name);
        server.qmgr("create sched s" + name + " partition=" + name + " scheduling=true");
        startSched("s" + name);
        runUntilIdle();
    }

    /** Adds a partition's nodes, but neither a queue nor a scheduler. */
    public void addNodes(String name, int nodes) {
        for (int i = 1; i <= nodes; i++) {
            startMom(name + i);
            runUntilIdle();
            server.qmgr("set node " + name + i + " partition=" + name);
        }
    }

    public void qmgr(String... lines) {
        server.qmgr(lines);
        runUntilIdle();
    }

    public void startSched(String name) {
        InProcessScheduler scheduler = new InProcessScheduler(
                server.view().sched(name).orElseThrow(), () -> server.now(), () -> activeServer.elapsed());
        schedulers.put(name, scheduler);
        scheduler.connect(activeServer);
    }

    public void startMom(String node) {
        hosts.computeIfAbsent(node, name -> new SimulatedNode(name, () -> activeServer.elapsed()))
                .connect(activeServer);
    }

    public InMemoryLink<?, ?> schedLink(String name) {
        return schedulers.get(name).link();
    }

    public InMemoryLink<?, ?> momLink(String node) {
        return hosts.get(node).link();
    }

    /**
     * Turns off the check for false alerts. Unless this is called, every test also checks that the server reports no
     * fault where there is none.
     */
    public void allowFaults() {
        areFaultsAllowed = true;
    }

    public void forgetRunsOn(String node) {
        hosts.get(node).forgetRuns();
    }

    public Set<RunId> runsOn(String node) {
        return hosts.get(node).shepherds.activeRuns();
    }

    public List<Alert> alerts() {
        return activeServer.assembly.alerts.monitor.activeAlerts();
    }

    public List<ConfigCheckReport.Finding> checkConfig() {
        ConfigCheck configCheck = new ConfigCheck(server.view(), activeServer.assembly.jobs.comments, Role.MANAGER);
        while (configCheck.checkNextSlice()) {
            runUntilIdle();
        }
        return configCheck.report(List.of()).findings();
    }

    /** Submits a job that runs for the given seconds, without delivering any message. */
    public long submitOnly(AuthenticatedCaller caller, long seconds, String resources, String attributes) {
        return server.run(new SubmitJob(
                caller,
                SubmitRequest.verbatim(
                        Long.toString(seconds),
                        null,
                        null,
                        ModelFixtures.parsePairs(attributes),
                        ModelFixtures.parsePairs(resources),
                        null),
                null));
    }

    /** Submits a job of Alice's that runs until the test ends it, and delivers all messages. */
    public long submit(String queue, String resources) {
        long job = submitOnly(StateMachineFixture.ALICE, Integer.MAX_VALUE, resources, "queue=" + queue);
        runUntilIdle();
        return job;
    }

    /** Submits as the REST route does, with automatic routing, but without delivering any message. */
    public Future<Long> route(SubmitJob submitJob) {
        return activeServer.submit(submitJob);
    }

    /** Runs a job as qrun does. */
    public void qrun(long job) {
        awaitResult(activeServer.assembly.jobs.qrun.run(
                StateMachineFixture.ROOT, server.view().jobOrSubjob(job).orElseThrow()));
    }

    public JobExplanation dryRun(SubmitJob submitJob) {
        JobFeature jobs = activeServer.assembly.jobs;
        return awaitResult(jobs.submitter
                .dryRun(submitJob.caller(), submitJob.submitRequest())
                .compose(jobs.explainer::dryRun));
    }

    /** Makes the server reload its state, and every daemon reconnect. */
    public void restartServer() {
        server.writer.open();
        List.copyOf(hosts.keySet()).stream().filter(powerCommands::isOn).forEach(this::startMom);
        List.copyOf(schedulers.keySet()).forEach(this::startSched);
        runUntilIdle();
    }

    public double fairshareUsage(String sched, String entity) {
        return FairshareUsage.of(server.view(), server.view().sched(sched).orElseThrow(), server.now())
                        .usage()
                        .getOrDefault(entity, FairshareUsage.MIN_USAGE)
                - FairshareUsage.MIN_USAGE;
    }

    public List<String> autoSchedulers() {
        return server.view()
                .scheds()
                .filter(Sched::isAutomatic)
                .map(Sched::name)
                .toList();
    }

    public String states(long... jobs) {
        return LongStream.of(jobs)
                .mapToObj(job -> String.valueOf(server.state(job)))
                .collect(Collectors.joining());
    }

    public List<String> nodesOf(long job) {
        return server.job(job)
                .activeRun()
                .orElseThrow()
                .placement()
                .nodes()
                .distinct()
                .toList();
    }

    public String comment(long job) {
        // Let a second pass, because a plan is published shortly after its scheduling pass.
        advance(1);
        return activeServer.assembly.jobs.comments.comment(server.view(), server.job(job));
    }

    public OverviewBuilder overviewBuilder() {
        return new OverviewBuilder(
                server.writer,
                activeServer.assembly.kernel.scheds(),
                activeServer.assembly.kernel.questions(),
                activeServer.timers);
    }

    public TimelineChart timeline(AuthenticatedCaller caller, String sched, long seconds) {
        advance(1);
        JobViewer jobViewer = JobViewer.of(caller, server.writer.roleOf(caller), List.of());
        return new TimelineChartBuilder(
                        server.view(),
                        server.view().sched(sched).orElseThrow(),
                        jobViewer,
                        server.now(),
                        server.now() + seconds)
                .build(activeServer.assembly.kernel.scheds().plan(sched));
    }

    public JobExplanation explain(long job) {
        return awaitResult(activeServer.assembly.jobs.explainer.explain(server.job(job)));
    }

    public <T> T awaitResult(Future<T> answer) {
        runUntilIdle();
        assertThat(answer.isComplete()).as("answered").isTrue();
        if (answer.failed()) {
            throw (RuntimeException) answer.cause();
        }
        return answer.result();
    }

    public void advance(long seconds) {
        for (long i = 0; i < seconds; i++) {
            tick();
            runUntilIdle();
        }
    }

    /** Advances time by one second, without delivering any message. */
    public void tick() {
        activeServer.advance();
        hosts.values().forEach(SimulatedNode::tick);
        powerCommands.tick();
        activeServer.assembly.kernel.tasks().tick();
        if (!areFaultsAllowed && !activeServer.alertMessages.isEmpty()) {
            assertThat(alerts())
                    .as("false alarms")
                    .noneMatch(alert ->
                            alert.kind() == AlertKind.IDLE_WHILE_JOBS_WAIT || alert.kind() == AlertKind.RUNS_DIFFERED);
        }
        // Start and stop automatic schedulers as the supervisor does. One that a test has disconnected stays
        // disconnected.
        schedulers.keySet().removeIf(name -> server.view().sched(name).isEmpty());
        autoSchedulers().stream().filter(name -> !schedulers.containsKey(name)).forEach(this::startSched);
    }

    /** Lets the schedulers plan and delivers messages until none is left. */
    public void runUntilIdle() {
        for (int round = 0; round < MAX_DELIVERY_ROUNDS; round++) {
            schedulers.values().forEach(InProcessScheduler::step);
            boolean any = false;
            for (InMemoryLink<?, ?> link : links()) {
                while (link.deliverToServer() || link.deliverToDaemon()) {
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

    /** Delivers one random message, or lets one scheduler plan with what it has received so far. */
    public void stepRandomly(Random random) {
        List<InMemoryLink<?, ?>> links = links();
        List<InProcessScheduler> candidates = List.copyOf(schedulers.values());
        InMemoryLink<?, ?> link = random.nextBoolean()
                ? links.get(random.nextInt(links.size()))
                : candidates.get(random.nextInt(candidates.size())).link();
        switch (random.nextInt(5)) {
            case 0 -> candidates.get(random.nextInt(candidates.size())).step();
            case 1, 2 -> link.deliverToServer();
            default -> link.deliverToDaemon();
        }
    }

    private List<InMemoryLink<?, ?>> links() {
        List<InMemoryLink<?, ?>> links = new ArrayList<>();
        schedulers.values().forEach(scheduler -> links.add(scheduler.link()));
        hosts.values().forEach(host -> links.add(host.link()));
        return links;
    }
}
