package org.partita.tests.simulation;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.partita.core.link.EpochFence;
import org.partita.core.link.LinkPeer;
import org.partita.server.PeriodicStateUpdates;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.BudgetRecounter;
import org.partita.server.accounting.IdleTimeMeter;
import org.partita.server.alert.AlertMessage;
import org.partita.server.alert.AlertMonitor;
import org.partita.server.job.AutoRouter;
import org.partita.server.job.service.RoutingQueueForwarder;
import org.partita.server.job.status.JobComments;
import org.partita.server.link.FakeTimers;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.partition.AutoSchedulers;
import org.partita.server.power.PowerSaver;
import org.partita.server.reservation.ReservationConfirmer;
import org.partita.server.state.writer.Writer;
import org.partita.server.tree.wait.DeadlockDetector;
import org.partita.server.tree.wait.WaitRegistry;
import org.partita.server.tree.wait.WaitWalltimeClocks;

/** One simulated server process, assembled from the same parts as the real daemon. */
public final class SimulatedServer {
    public final StateMachineFixture server;
    public final FakeTimers timers = new FakeTimers();
    final SchedulerRequests questions = new SchedulerRequests(timers);
    final MomLinks momLinks;
    public final SchedLinks schedLinks;
    public final ReservationConfirmer reservationConfirmer;
    final JobComments comments;
    final AutoRouter autoRouter;
    public final WaitRegistry waitRegistry;
    final PeriodicStateUpdates periodicStateUpdates;
    final AlertMonitor alertMonitor;
    public final List<AlertMessage> alertMessages = new ArrayList<>();

    /** The connections that this server has accepted. Some may be closed. */
    final List<InMemoryLink<?, ?>> links = new ArrayList<>();

    /** Executes database reads. They run at once unless a test replaces this executor. */
    Executor databaseReader = Runnable::run;

    private final FakePowerCommands powerCommands;
    private long clockOffset;

    SimulatedServer(StateMachineFixture server, FakePowerCommands powerCommands) {
        this.powerCommands = powerCommands;
        this.server = server;
        Writer writer = server.writer;
        momLinks = new MomLinks(
                writer,
                id -> Future.future(read -> databaseReader.execute(() -> read.complete(server.store.payload(id)))));
        schedLinks = new SchedLinks(writer, questions, new SimpleMeterRegistry());
        reservationConfirmer =
                new ReservationConfirmer(writer, questions, schedLinks::isServing, timers, ZoneOffset.UTC);
        comments = new JobComments(schedLinks::plan, ZoneOffset.UTC);
        autoRouter = new AutoRouter(writer, questions, timers);
        waitRegistry = new WaitRegistry(writer);
        AutoSchedulers autoSchedulers = new AutoSchedulers(writer, schedLinks);
        RoutingQueueForwarder forwarder = new RoutingQueueForwarder(writer);
        PowerSaver power = new PowerSaver(writer, schedLinks::topJobs, powerCommands);
        IdleTimeMeter meter = new IdleTimeMeter(writer, schedLinks::topJobs);
        DeadlockDetector deadlocks = new DeadlockDetector(writer, waitRegistry, schedLinks, comments);
        alertMonitor = new AlertMonitor(writer, momLinks, schedLinks, deadlocks, comments, alertMessages::add);
        WaitWalltimeClocks clocks = new WaitWalltimeClocks(writer, waitRegistry, comments);
        writer.addObserver(clocks);
        periodicStateUpdates = new PeriodicStateUpdates(
                writer,
                momLinks,
                reservationConfirmer,
                autoSchedulers,
                forwarder,
                waitRegistry,
                deadlocks,
                clocks,
                power,
                meter);
        List.of(momLinks, autoSchedulers, reservationConfirmer, forwarder, waitRegistry, power, meter)
                .forEach(writer::addObserver);
        writer.addObserver(new BudgetRecounter(writer, new FakeChargeHistory(server.store)));
    }

    /** Creates a standby server process on the same database. */
    public SimulatedServer newStandby() {
        SimulatedServer other = new SimulatedServer(server.secondServer(), powerCommands);
        other.clockOffset = clockOffset;
        return other;
    }

    <U, D> void accept(InMemoryLink<U, D> link, Consumer<LinkPeer<U, D>> acceptor) {
        links.add(link);
        acceptor.accept(link.serverEnd(EpochFence.forServer(server.writer::epoch)));
    }

    /** Returns the true time in seconds, which steps of the wall clock do not affect. */
    long elapsed() {
        return server.now() - clockOffset;
    }

    /** Advances time by one second. */
    void advance() {
        server.advance(1);
        timers.advance(Duration.ofSeconds(1));
    }

    public void stepClock(long seconds) {
        server.advance(seconds);
        clockOffset += seconds;
    }
}
