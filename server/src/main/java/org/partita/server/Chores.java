package org.partita.server;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Sched;
import org.partita.core.state.Change;
import org.partita.server.alert.Alerts;
import org.partita.server.link.SchedLinks;
import org.partita.server.logbook.AccountingLog;
import org.partita.server.mail.PostOffice;
import org.partita.server.store.Retention;
import org.partita.server.supervisor.SchedSupervisor;
import org.partita.server.tenure.Tenure;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the server does by the clock, once a second. */
final class Chores implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
    private static final long TICK_MILLIS = 1000;
    private static final int TICKS_A_PURGE = 60;

    private final Vertx vertx;
    private final Writer writer;
    private final Rounds rounds;
    private final Alerts alerts;
    private final PostOffice post;
    private final Tenure tenure;
    private final Chore supervision;
    private final Chore purge;
    private final Chore accounting;
    private long ticks;

    /** Work that is never started again while it is still under way. */
    private static final class Chore {
        private final String name;
        private final Supplier<Future<?>> work;
        private Future<?> latest = Future.succeededFuture();

        Chore(String name, Supplier<Future<?>> work) {
            this.name = name;
            this.work = work;
        }

        void start() {
            if (latest.isComplete()) {
                latest = work.get().onFailure(failure -> LOG.warn("Cannot {}: {}", name, failure.getMessage()));
            }
        }
    }

    Chores(
            Vertx vertx,
            Writer writer,
            Rounds rounds,
            Alerts alerts,
            PostOffice post,
            Retention retention,
            AccountingLog log,
            Tenure tenure,
            SchedLinks links,
            SchedSupervisor supervisor) {
        this.vertx = vertx;
        this.writer = writer;
        this.rounds = rounds;
        this.alerts = alerts;
        this.post = post;
        this.tenure = tenure;
        supervision = new Chore("start schedulers", () -> {
            List<Sched> scheds = links.isEnding() || writer.isRetired()
                    ? List.of()
                    : writer.view().scheds().toList();
            return blocking(() -> supervisor.reconcile(scheds));
        });
        accounting = new Chore("write the accounting log", log::catchUp);
        purge = new Chore("purge history", () -> retention.purge(writer.view().server(), writer.now(), stillNeeded()));
    }

    void start() {
        writer.addObserver(this);
        supervision.start();
        vertx.setPeriodic(TICK_MILLIS, id -> tick());
    }

    @Override
    public void committed(List<Committed> changes) {
        if (changes.stream()
                .anyMatch(each -> each.change() instanceof Change.Put put && put.object() instanceof Sched)) {
            supervision.start();
        }
    }

    @Override
    public void reloaded() {
        supervision.start();
    }

    private void tick() {
        ticks++;
        tenure.tick();
        // Alerts are the active server's, but one that has lost the database may be the only one that can say so.
        if (writer.epoch() > 0 && !tenure.standsBy()) {
            alerts.tick();
            post.tick();
        }
        supervision.start();
        if (!writer.isWritable()) {
            return;
        }
        writer.tick();
        rounds.make();
        accounting.start();
        if (ticks % TICKS_A_PURGE == 0) {
            purge.start();
        }
    }

    /** The finished jobs that waits and dependents have yet to take in. */
    private Set<Long> stillNeeded() {
        return Stream.concat(
                        rounds.waits().named().stream(),
                        writer.view().dependents().deciders())
                .collect(Collectors.toSet());
    }

    private Future<Boolean> blocking(Runnable work) {
        return vertx.executeBlocking(
                () -> {
                    work.run();
                    return true;
                },
                false);
    }
}
