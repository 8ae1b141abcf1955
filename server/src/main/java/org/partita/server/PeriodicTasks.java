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
import org.partita.server.accounting.AccountingLogWriter;
import org.partita.server.alert.AlertMonitor;
import org.partita.server.job.store.RetentionPurger;
import org.partita.server.link.SchedLinks;
import org.partita.server.mail.MailQueue;
import org.partita.server.partition.SchedSupervisor;
import org.partita.server.state.lease.LeaderLease;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the server's periodic tasks once a second: the lease, alerts, mail, scheduler supervision, time-driven state
 * changes and the accounting log. History is purged once a minute.
 */
final class PeriodicTasks implements WriterObserver {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTasks.class);
    private static final long TICK_MILLIS = 1000;
    private static final int TICKS_PER_PURGE = 60;

    private final Vertx vertx;
    private final Writer writer;
    private final PeriodicStateUpdates periodicStateUpdates;
    private final AlertMonitor alertMonitor;
    private final MailQueue mailQueue;
    private final LeaderLease leaderLease;
    private final NonOverlappingTask supervision;
    private final NonOverlappingTask purge;
    private final NonOverlappingTask accounting;
    private long ticks;

    /** A task that is skipped while its previous run is still in progress. */
    private static final class NonOverlappingTask {
        private final String name;
        private final Supplier<Future<?>> work;
        private Future<?> latest = Future.succeededFuture();

        NonOverlappingTask(String name, Supplier<Future<?>> work) {
            this.name = name;
            this.work = work;
        }

        void start() {
            if (latest.isComplete()) {
                latest = work.get().onFailure(failure -> LOG.warn("Cannot {}: {}", name, failure.getMessage()));
            }
        }
    }

    PeriodicTasks(
            Vertx vertx,
            Writer writer,
            PeriodicStateUpdates periodicStateUpdates,
            AlertMonitor alertMonitor,
            MailQueue mailQueue,
            RetentionPurger retentionPurger,
            AccountingLogWriter log,
            LeaderLease leaderLease,
            SchedLinks links,
            SchedSupervisor supervisor) {
        this.vertx = vertx;
        this.writer = writer;
        this.periodicStateUpdates = periodicStateUpdates;
        this.alertMonitor = alertMonitor;
        this.mailQueue = mailQueue;
        this.leaderLease = leaderLease;
        supervision = new NonOverlappingTask("start schedulers", () -> {
            List<Sched> scheds = links.isShuttingDown() || writer.hasSteppedDown()
                    ? List.of()
                    : writer.view().scheds().toList();
            return runBlocking(() -> supervisor.reconcile(scheds));
        });
        accounting = new NonOverlappingTask("write the accounting log", log::writePending);
        purge = new NonOverlappingTask(
                "purge history", () -> retentionPurger.purge(writer.view().server(), writer.now(), jobsStillNeeded()));
    }

    void start() {
        writer.addObserver(this);
        supervision.start();
        vertx.setPeriodic(TICK_MILLIS, id -> tick());
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        if (changes.stream()
                .anyMatch(each ->
                        each.change() instanceof Change.PutObject putObject && putObject.object() instanceof Sched)) {
            supervision.start();
        }
    }

    @Override
    public void onReloaded() {
        supervision.start();
    }

    private void tick() {
        ticks++;
        leaderLease.tick();
        // Only the active server raises alerts. A server that has lost the database still does, because it may be the
        // only one that can report that.
        if (writer.epoch() > 0 && !leaderLease.isStandby()) {
            alertMonitor.tick();
            mailQueue.tick();
        }
        supervision.start();
        if (!writer.isWritable()) {
            return;
        }
        writer.tick();
        periodicStateUpdates.tick();
        accounting.start();
        if (ticks % TICKS_PER_PURGE == 0) {
            purge.start();
        }
    }

    /**
     * Returns the finished jobs that must not be purged, because a wait or a dependent job has not processed their end
     * yet.
     */
    private Set<Long> jobsStillNeeded() {
        return Stream.concat(
                        periodicStateUpdates.waitRegistry().jobsToKeepInHistory().stream(),
                        writer.view().dependents().decidingJobs())
                .collect(Collectors.toSet());
    }

    private Future<Boolean> runBlocking(Runnable work) {
        return vertx.executeBlocking(
                () -> {
                    work.run();
                    return true;
                },
                false);
    }
}
