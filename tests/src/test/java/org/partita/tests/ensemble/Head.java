package org.partita.tests.ensemble;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.partita.core.link.Epoch;
import org.partita.core.link.Peer;
import org.partita.server.Rounds;
import org.partita.server.TestServer;
import org.partita.server.alert.Alerts;
import org.partita.server.alert.Bulletin;
import org.partita.server.budget.BudgetRecounter;
import org.partita.server.link.FakeAlarms;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedQuestions;
import org.partita.server.meter.HoldMeter;
import org.partita.server.power.PowerSaver;
import org.partita.server.routing.Forwarder;
import org.partita.server.routing.JobRouter;
import org.partita.server.routing.ReservationDesk;
import org.partita.server.staffing.Staffing;
import org.partita.server.status.JobComments;
import org.partita.server.tree.JamWatch;
import org.partita.server.tree.WaitClocks;
import org.partita.server.tree.Waits;
import org.partita.server.writer.Writer;

/** One server process, put together as the daemon does it. */
final class Head {
    final TestServer server;
    final FakeAlarms alarms = new FakeAlarms();
    final SchedQuestions questions = new SchedQuestions(alarms);
    final MomLinks momLinks;
    final SchedLinks schedLinks;
    final ReservationDesk desk;
    final JobComments comments;
    final JobRouter jobRouter;
    final Waits waits;
    final Rounds rounds;
    final Alerts alerts;
    final List<Bulletin> bulletins = new ArrayList<>();

    /** The connections that it has taken, of which some may be closed. */
    final List<Wire<?, ?>> wires = new ArrayList<>();

    /** Reads the database, at once unless a test says otherwise. */
    Executor reader = Runnable::run;

    private final FakeSwitches switches;
    private long stepped;

    Head(TestServer server, FakeSwitches switches) {
        this.switches = switches;
        this.server = server;
        Writer writer = server.writer;
        momLinks = new MomLinks(
                writer, id -> Future.future(read -> reader.execute(() -> read.complete(server.store.payload(id)))));
        schedLinks = new SchedLinks(writer, questions, new SimpleMeterRegistry());
        desk = new ReservationDesk(writer, questions, schedLinks::isServing, alarms, ZoneOffset.UTC);
        comments = new JobComments(schedLinks::plan, ZoneOffset.UTC);
        jobRouter = new JobRouter(writer, questions, alarms);
        waits = new Waits(writer);
        Staffing staffing = new Staffing(writer, schedLinks);
        Forwarder forwarder = new Forwarder(writer);
        PowerSaver power = new PowerSaver(writer, schedLinks::topJobs, switches);
        HoldMeter meter = new HoldMeter(writer, schedLinks::topJobs);
        JamWatch jams = new JamWatch(writer, waits, schedLinks, comments);
        alerts = new Alerts(writer, momLinks, schedLinks, jams, comments, bulletins::add);
        WaitClocks clocks = new WaitClocks(writer, waits, comments);
        writer.addObserver(clocks);
        rounds = new Rounds(writer, momLinks, desk, staffing, forwarder, waits, jams, clocks, power, meter);
        List.of(momLinks, staffing, desk, forwarder, waits, power, meter).forEach(writer::addObserver);
        writer.addObserver(new BudgetRecounter(writer, new FakeChargeHistory(server.store)));
    }

    /** A new process on the same database, which stands by. */
    Head another() {
        Head other = new Head(server.another(), switches);
        other.stepped = stepped;
        return other;
    }

    <U, D> void accept(Wire<U, D> wire, Consumer<Peer<U, D>> links) {
        wires.add(wire);
        links.accept(wire.serverEnd(Epoch.leading(server.writer::epoch)));
    }

    /** True time in seconds, which no step of a clock changes. */
    long elapsed() {
        return server.now() - stepped;
    }

    /** One second goes by. */
    void advance() {
        server.advance(1);
        alarms.advance(Duration.ofSeconds(1));
    }

    void stepClock(long seconds) {
        server.advance(seconds);
        stepped += seconds;
    }
}
