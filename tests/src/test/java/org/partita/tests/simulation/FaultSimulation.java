package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.partita.core.job.JobIds;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.server.state.ChangeEntry;

/**
 * A deterministic simulation of a cluster with two servers, in which one seed decides every action.
 *
 * <p>It first takes a fixed number of random steps, which mix the workload with faults, and checks safety after each.
 * Then it clears the faults and checks liveness: every job must finish, and no run may be left on a node.
 */
final class FaultSimulation {
    private static final int STEPS = 1500;
    private static final int SECONDS_UNDISTURBED = 20;
    private static final int MAX_SECONDS_TO_FINISH = 1500;

    private final Random random;
    private final InProcessCluster cluster = new InProcessCluster();
    private final JobScriptSimulator scripts = new JobScriptSimulator(cluster);
    private final SafetyChecker safetyChecker = new SafetyChecker(cluster.server.store, scripts);
    private final UserWorkload userWorkload;
    private final AdminWorkload admin;
    private final List<Runnable> weightedActions = new ArrayList<>();
    private final List<Runnable> pendingReads = new ArrayList<>();
    private final List<SimulatedServer> servers = new ArrayList<>();
    private final Set<SimulatedServer> frozen = new HashSet<>();

    /** The servers that have met no fault that would justify dropping their state. */
    private final Set<SimulatedServer> mustStayWritable = new HashSet<>();

    FaultSimulation(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        userWorkload = new UserWorkload(cluster, scripts, safetyChecker, random);
        admin = new AdminWorkload(cluster, random);
        setUp();
        addAction(300, this::deliverMessages);
        addAction(200, this::stepDatabase);
        addAction(40, this::tick);
        addAction(80, this::connectDaemon);
        addAction(12, this::recoverSomething);
        addAction(7, userWorkload::submit);
        addAction(random.nextInt(5), userWorkload::controlRandomJob);
        addAction(random.nextInt(8), userWorkload::alterOrMoveRandomJob);
        addAction(random.nextInt(5), admin::reserve);
        addAction(random.nextInt(3), admin::changeReservation);
        addAction(random.nextInt(3), admin::reconfigure);
        // Each seed has its own mix of faults, in which some are frequent and others absent.
        Stream.<Runnable>of(
                        this::disconnectBothEnds,
                        this::disconnectDaemonEnd,
                        this::freezeLink,
                        this::loseMessage,
                        this::repeatMessage,
                        this::crashDaemon,
                        this::crashServer,
                        this::failCommit,
                        this::freezeServer,
                        this::takeOver,
                        this::reboot,
                        this::stepClock,
                        this::fillDisk)
                .forEach(fault -> addAction(pick(List.of(0, 1, 1, 3)), fault));
    }

    /** Runs the simulation, and returns the changes that the database has recorded. */
    List<ChangeEntry> run() {
        for (int step = 0; step < STEPS; step++) {
            pick(weightedActions).run();
            check();
        }
        clearAllFaults();
        // Broken nodes, reservations and holds remain for a while. They must not leave any job that has started unable
        // to go on.
        for (int second = 0; second < SECONDS_UNDISTURBED || safetyChecker.rules.hasPendingProgressChecks(); second++) {
            advanceWithoutFaults();
            safetyChecker.rules.checkProgress();
        }
        cluster.hosts().forEach(host -> host.shepherds.isSpoolFull = false);
        // Undo any backward step of the clock, which would make a job that is backing off from a node wait for hours.
        long latest = cluster.server.store.log().stream()
                .mapToLong(ChangeEntry::at)
                .max()
                .orElseThrow();
        cluster.activeServer().stepClock(Math.max(0, latest - cluster.server.now()));
        for (int second = 0; second < MAX_SECONDS_TO_FINISH && !isIdle(); second++) {
            admin.removeObstacles();
            userWorkload.releaseAllJobs();
            advanceWithoutFaults();
        }
        assertThat(List.copyOf(cluster.server.view().jobs()).stream()
                        .map(job -> JobIds.formatShort(job.id()) + " " + job.stateLetter() + ": "
                                + cluster.comment(job.id())))
                .as("unfinished jobs")
                .isEmpty();
        assertThat(cluster.hosts())
                .allSatisfy(host -> assertThat(host.shepherds.recordedRuns())
                        .as("runs left on a node")
                        .isEmpty());
        safetyChecker.checkFinalState();
        return cluster.server.store.log();
    }

    private void setUp() {
        Stream.of("n1", "n2", "n3").limit(2 + random.nextInt(2)).forEach(cluster::startMom);
        cluster.addPartition("p", 2);
        cluster.server.createQueue("express", "Priority=150");
        cluster.qmgr(
                "create queue gate queue_type=route route_destinations=qp enabled=true started=true",
                "set server default node_fail_requeue=" + pick(List.of(-1, 3, 10, 310)),
                "set queue workq resv_enable=true kill_delay=" + random.nextInt(4),
                "set queue qp max_run=[u:PBS_GENERIC=3]",
                "set sched default preempt_order=" + pick(List.of("S", "R", "SCR")) + " fair_share="
                        + random.nextBoolean());
        admin.setUp();
        cluster.hosts().forEach(host -> host.shepherds.listener = safetyChecker);
        cluster.hosts()
                .forEach(host ->
                        host.shepherds.causeWhenFull = pick(List.of(EndCause.NODE_FAULT, EndCause.NOT_STARTED)));
        cluster.server.store.pauseCommits();
        mustStayWritable.add(cluster.activeServer());
        addServer(cluster.activeServer());
        addServer(cluster.activeServer().newStandby());
    }

    private void advanceWithoutFaults() {
        tick();
        daemons().stream()
                .filter(daemon -> !daemon.link().isOpen() && isOn(daemon))
                .forEach(daemon -> daemon.connect(cluster.activeServer()));
        cluster.runUntilIdle();
        check();
    }

    private boolean isOn(SimulatedDaemon daemon) {
        return !(daemon instanceof SimulatedNode host) || cluster.powerCommands.finishBooting(host.node);
    }

    private void addServer(SimulatedServer instance) {
        instance.databaseReader = pendingReads::add;
        servers.add(instance);
    }

    private void addAction(int weight, Runnable action) {
        weightedActions.addAll(Collections.nCopies(weight, action));
    }

    private void check() {
        safetyChecker.check();
        mustStayWritable.forEach(instance -> assertThat(instance.server.writer.isWritable())
                .as("every command kept its contract")
                .isTrue());
    }

    /** Delivers some of the messages on one server's connections, and lets one scheduler plan. */
    private void deliverMessages() {
        SimulatedServer instance = pick(servers);
        instance.links.removeIf(link -> !link.isOpenAtTheServer());
        for (InMemoryLink<?, ?> link : List.copyOf(instance.links)) {
            if (random.nextBoolean()) {
                link.deliverToDaemon();
            } else if (!frozen.contains(instance)) {
                link.deliverToServer();
            }
        }
        pick(List.copyOf(cluster.schedulers())).step();
    }

    private void stepDatabase() {
        SimulatedServer instance = pick(servers);
        if (!pendingReads.isEmpty() && frozen.isEmpty() && random.nextBoolean()) {
            pendingReads.remove(random.nextInt(pendingReads.size())).run();
        }
        if (instance.server.store.isCommitting() && (random.nextInt(4) > 0 || !frozen.contains(instance))) {
            if (!instance.server.store.writeWithoutReply()) {
                mustStayWritable.remove(instance);
            }
            if (!frozen.contains(instance)) {
                instance.server.store.finishCommit();
            }
        }
    }

    private void tick() {
        for (SimulatedServer instance : servers) {
            instance.advance();
            if (!frozen.contains(instance) && instance.server.writer.isWritable()) {
                instance.server.writer.tick();
                instance.assembly.kernel.tasks().tick();
                if (instance.elapsed() % 2 == 0) {
                    instance.server.writer.renewLease();
                }
            } else if (!frozen.contains(instance)) {
                instance.server.writer.stepDown();
            }
        }
        cluster.hosts().forEach(SimulatedNode::tick);
        if (!frozen.contains(cluster.activeServer())) {
            scripts.step();
            userWorkload.pollSubmissions();
        }
    }

    /** Reconnects a daemon to a random server, which may not yet know that it has been replaced. */
    private void connectDaemon() {
        SimulatedDaemon daemon = pick(daemons());
        SimulatedServer instance = pick(servers);
        if (!daemon.link().isOpen()
                && !frozen.contains(instance)
                && instance.server.writer.isWritable()
                && isOn(daemon)) {
            daemon.connect(instance);
        }
    }

    /** Lets a random fault clear by itself: a frozen server, the lack of an active server, or a stalled link. */
    private void recoverSomething() {
        unfreezeServer(pick(servers));
        if (!cluster.server.writer.isWritable()) {
            failOverTo(pick(servers));
        }
        SimulatedServer instance = pick(servers);
        if (!instance.links.isEmpty() && !frozen.contains(instance)) {
            InMemoryLink<?, ?> link = pick(instance.links);
            link.setFrozen(false);
            if (!link.isOpen()) {
                link.disconnect();
            }
        }
    }

    /**
     * Resumes a frozen server. A daemon that connected meanwhile may be heard before any timer runs, and one that has
     * just started knows no epoch.
     */
    private void unfreezeServer(SimulatedServer instance) {
        if (frozen.remove(instance) && instance.server.writer.isWritable() && random.nextBoolean()) {
            SimulatedDaemon daemon = pick(daemons().stream().filter(this::isOn).toList());
            daemon.crash();
            daemon.connect(instance);
            daemon.link().deliverToServer();
        }
    }

    private void failOverTo(SimulatedServer instance) {
        if (!instance.server.writer.isWritable()
                && !frozen.contains(instance)
                && !instance.server.store.isCommitting()) {
            cluster.failOverTo(instance);
            mustStayWritable.add(instance);
        }
    }

    private void disconnectBothEnds() {
        pick(daemons()).link().disconnect();
    }

    private void disconnectDaemonEnd() {
        pick(daemons()).link().closeDaemonEnd();
    }

    private void freezeLink() {
        pick(daemons()).link().setFrozen(true);
    }

    /**
     * Drops a message on the moms' links only. TCP loses no messages, and only moms send the periodic run list that
     * makes up for a loss.
     */
    private void loseMessage() {
        boolean upwards = random.nextBoolean();
        cluster.hosts().forEach(host -> host.link().dropNext(upwards));
    }

    private void repeatMessage() {
        boolean upwards = random.nextBoolean();
        daemons().forEach(daemon -> daemon.link().duplicateNext(upwards));
    }

    private void crashDaemon() {
        pick(daemons()).crash();
    }

    private void crashServer() {
        crash(pick(servers));
    }

    private void crash(SimulatedServer instance) {
        if (instance.server.store.isCommitting() && random.nextBoolean()) {
            instance.server.store.writeWithoutReply();
        }
        instance.links.forEach(InMemoryLink::closeByServerCrash);
        servers.remove(instance);
        frozen.remove(instance);
        mustStayWritable.remove(instance);
        SimulatedServer next = instance.newStandby();
        addServer(next);
        if (instance == cluster.activeServer()) {
            failOverTo(next);
        }
    }

    private void failCommit() {
        SimulatedServer instance = pick(servers);
        instance.server.writer.renewLease();
        if (instance.server.store.isCommitting() && !frozen.contains(instance)) {
            mustStayWritable.remove(instance);
            instance.server.store.failCommit(random.nextBoolean());
        }
    }

    private void freezeServer() {
        frozen.add(cluster.activeServer());
        if (random.nextBoolean()) {
            takeOver();
            daemons().forEach(daemon -> daemon.link().closeDaemonEnd());
        }
    }

    /**
     * The standby takes over without waiting for the lease to expire, because correctness must not depend on the
     * lease's timing.
     */
    private void takeOver() {
        servers.stream()
                .filter(instance -> instance != cluster.activeServer())
                .findFirst()
                .ifPresent(this::failOverTo);
        daemons().stream()
                .filter(daemon -> random.nextBoolean())
                .forEach(daemon -> daemon.link().closeDaemonEnd());
    }

    private void reboot() {
        pick(List.copyOf(cluster.hosts())).reboot(run -> random.nextBoolean());
    }

    private void stepClock() {
        long seconds = pick(List.of(-3600, -40, -2, 2, 40, 3600));
        if (random.nextBoolean()) {
            pick(servers).stepClock(seconds);
        } else {
            pick(List.copyOf(cluster.hosts())).stepClock(seconds);
        }
    }

    private void fillDisk() {
        pick(List.copyOf(cluster.hosts())).shepherds.isSpoolFull = random.nextBoolean();
    }

    private void clearAllFaults() {
        frozen.clear();
        for (SimulatedServer instance : servers) {
            instance.databaseReader = Runnable::run;
            mustStayWritable.remove(instance);
            instance.server.store.resumeCommits();
            instance.server.writer.renewLease();
        }
        List.copyOf(pendingReads).forEach(Runnable::run);
        failOverTo(cluster.activeServer());
        mustStayWritable.add(cluster.activeServer());
        for (SimulatedServer instance : servers) {
            for (InMemoryLink<?, ?> link : List.copyOf(instance.links)) {
                link.setFrozen(false);
                if (!link.isOpen()) {
                    link.disconnect();
                }
            }
        }
    }

    private boolean isIdle() {
        return userWorkload.areSubmissionsAnswered()
                && cluster.server.view().jobs().isEmpty()
                && cluster.hosts().stream()
                        .allMatch(host -> host.shepherds.recordedRuns().isEmpty());
    }

    private List<SimulatedDaemon> daemons() {
        return Stream.<SimulatedDaemon>concat(cluster.schedulers().stream(), cluster.hosts().stream())
                .toList();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
