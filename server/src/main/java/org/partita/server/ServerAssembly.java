package org.partita.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.timer.Timers;
import org.partita.server.accounting.AccountingFeature;
import org.partita.server.accounting.ChargeHistory;
import org.partita.server.accounting.MeteredTimeRows;
import org.partita.server.accounting.NodeHistoryRows;
import org.partita.server.accounting.PendingAccountingLines;
import org.partita.server.accounting.RunRows;
import org.partita.server.accounting.record.AccountingRecords;
import org.partita.server.admin.AdminFeature;
import org.partita.server.alert.AlertFeature;
import org.partita.server.alert.AlertMessage;
import org.partita.server.config.ConfigFeature;
import org.partita.server.config.check.AttributeChange;
import org.partita.server.config.check.ConfigChangeLog;
import org.partita.server.dashboard.DashboardFeature;
import org.partita.server.event.EventFeature;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.hook.HookFeature;
import org.partita.server.hook.HookProgramRunner;
import org.partita.server.http.RestServer;
import org.partita.server.http.StandbyGuard;
import org.partita.server.job.JobFeature;
import org.partita.server.job.command.CascadingChanges;
import org.partita.server.job.command.SetJobAside;
import org.partita.server.job.run.RunFeature;
import org.partita.server.job.store.JobPayloadStore;
import org.partita.server.job.store.StoredJobs;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.mail.MailFeature;
import org.partita.server.mail.OwnerMailNotifier;
import org.partita.server.mail.PendingMail;
import org.partita.server.node.NodeFeature;
import org.partita.server.os.BlockingExecutor;
import org.partita.server.partition.PartitionFeature;
import org.partita.server.power.PowerCommandRunner;
import org.partita.server.power.PowerFeature;
import org.partita.server.reservation.ReservationFeature;
import org.partita.server.security.SecurityFeature;
import org.partita.server.security.UserAclResolver;
import org.partita.server.state.JobPayload;
import org.partita.server.state.periodic.PeriodicTasks;
import org.partita.server.state.periodic.TickPhase;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.partita.server.state.writer.WriterRules;
import org.partita.server.store.FeatureTables;
import org.partita.server.tree.TreeFeature;
import org.partita.server.tree.wait.WaitRegistry;

/**
 * Joins the kernel and the features into a server. The daemon and the simulation both build one, each with its own
 * {@link Ports}. The daemon then calls {@link #serve}.
 */
public final class ServerAssembly {
    /** What the features add to each command. Every writer is built with these, before any feature exists. */
    public static final WriterRules RULES = new WriterRules(
            List.of(AccountingRecords::of, AttributeChange::of, OwnerMailNotifier::mailsFor),
            CascadingChanges::arePending,
            CascadingChanges::applyNextBatch,
            SetJobAside::new);

    /** The tables that the features write in each commit. */
    public static final List<FeatureTables> TABLES = List.of(
            JobPayloadStore::addTo,
            NodeHistoryRows::addTo,
            MeteredTimeRows::addTo,
            new RunRows(),
            PendingAccountingLines::addTo,
            PendingMail::addTo,
            ConfigChangeLog::addTo);

    /**
     * Everything that the server's logic needs from outside.
     *
     * @param writer the writer, on the store and the clock
     * @param observers the ports that follow the writer themselves, such as a cache
     * @param payloads reads a job's script and environment
     * @param lostMail returns the mail that was dropped since its last call
     */
    public record Ports(
            Writer writer,
            List<WriterObserver> observers,
            BooleanSupplier isStandby,
            Timers timers,
            MeterRegistry metrics,
            BlockingExecutor blocking,
            StoredJobs storedJobs,
            LongFunction<Future<Optional<JobPayload>>> payloads,
            ChargeHistory charges,
            UserAclResolver userAcls,
            HookProgramRunner hookPrograms,
            PowerCommandRunner powerCommands,
            Consumer<AlertMessage> alertSender,
            Supplier<Map<String, String>> lostMail) {}

    public final ServerKernel kernel;
    public final JobFeature jobs;
    public final TreeFeature trees;
    public final ReservationFeature reservations;
    public final AlertFeature alerts;

    private final List<Feature> features;

    public ServerAssembly(Ports ports) {
        Writer writer = ports.writer();
        MomLinks moms = new MomLinks(writer);
        SchedulerRequests questions = new SchedulerRequests(ports.timers());
        SchedLinks scheds = new SchedLinks(writer, questions, ports.metrics());
        PeriodicTasks tasks = new PeriodicTasks(writer, ports.isStandby());
        kernel = new ServerKernel(writer, ports.timers(), moms, scheds, questions, tasks, writer::addObserver);

        HookFeature hooks = new HookFeature(kernel, ports.hookPrograms(), ports.blocking());
        NodeFeature nodes = new NodeFeature(kernel, hooks.momFailures);
        RunFeature runs = new RunFeature(kernel, nodes.startFailures, ports.payloads(), ports.metrics());
        // Jobs and trees both need the waits, and trees need jobs.
        WaitRegistry waits = new WaitRegistry(writer);
        jobs = new JobFeature(kernel, ports.storedJobs(), ports.blocking(), hooks.serverHooks, waits, runs.dispatcher);
        trees = new TreeFeature(kernel, waits, jobs);
        reservations = new ReservationFeature(kernel, hooks.serverHooks, ports.userAcls());
        alerts = new AlertFeature(
                kernel,
                runs.dispatcher,
                nodes.startFailures,
                hooks.momFailures,
                trees.deadlocks,
                jobs.comments,
                ports.lostMail(),
                ports.alertSender());
        AccountingFeature accounting = new AccountingFeature(kernel, ports.charges());

        // Observers are told, and the tasks of a phase run, in the order of registration. These are all the reasons
        // for that order, and a new feature can go last:
        // - The ports come first, so that the database can be queried again when a feature hears of a reload.
        // - The links come next, so that a scheduler has a change before a feature asks it about that change.
        // - Hooks precede runs, so that a mom has a new hook before it is told to start a job.
        // - Runs precede trees, so that a job is told to resume before its wait is answered.
        // - Config precedes jobs: a new lease first initializes the cluster, and only then finishes a restore.
        // - Jobs precede reservations, trees and nodes: a job that is due is queued before they look at it.
        features = List.of(
                hooks,
                runs,
                accounting,
                new ConfigFeature(accounting.recounter, jobs.comments, alerts.monitor::activeAlerts, ports.userAcls()),
                jobs,
                new PartitionFeature(),
                reservations,
                trees,
                new PowerFeature(ports.powerCommands()),
                nodes,
                alerts,
                new EventFeature(),
                new DashboardFeature(),
                new AdminFeature(jobs.submitter, alerts.monitor, nodes.registrar));
        ports.observers().forEach(writer::addObserver);
        writer.addObserver(moms);
        writer.addObserver(scheds);
        features.forEach(feature -> feature.register(kernel));
        moms.requireAllMessagesHandled();
        scheds.requireAllMessagesHandled();
    }

    /**
     * Adds the features' I/O, waits until this server is active or on standby, and listens. Security and mail are
     * passed in, because the daemon's ports are built on them.
     */
    Future<?> serve(DaemonResources daemon, SecurityFeature security, MailFeature mail) {
        kernel.tasks().everySecond(TickPhase.ALWAYS, daemon.lease()::tick);
        // This detects pauses. A simulation calls it itself, because most of them skip hours on purpose.
        kernel.tasks().everySecond(TickPhase.ALWAYS, kernel.writer()::tick);
        Stream.concat(features.stream(), Stream.of(security, mail))
                .forEach(feature -> feature.registerIo(kernel, daemon));
        StandbyGuard standbyGuard = new StandbyGuard(daemon.lease());
        kernel.writer().addObserver(standbyGuard);
        RestServer server = new RestServer(daemon.vertx(), daemon.routes(), standbyGuard);
        return daemon.lease().start().compose(started -> server.listen(daemon.conf(), security.setUpTls()));
    }
}
