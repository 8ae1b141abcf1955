package org.partita.server;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.net.BindException;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.core.link.VertxFactory;
import org.partita.server.accounting.AccountingLogWriter;
import org.partita.server.accounting.IdleTimeMeter;
import org.partita.server.accounting.PendingAccountingLines;
import org.partita.server.admin.ClusterGauges;
import org.partita.server.alert.AlertMonitor;
import org.partita.server.alert.AlertSender;
import org.partita.server.config.command.InitializeCluster;
import org.partita.server.job.command.SetJobAside;
import org.partita.server.job.service.RestoreFinisher;
import org.partita.server.job.service.RoutingQueueForwarder;
import org.partita.server.job.status.JobComments;
import org.partita.server.job.store.JobPayloadStore;
import org.partita.server.job.store.RetentionPurger;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.mail.MailOutbox;
import org.partita.server.mail.MailQueue;
import org.partita.server.mail.PendingMail;
import org.partita.server.partition.AutoSchedulers;
import org.partita.server.partition.SchedSupervisor;
import org.partita.server.power.PowerSaver;
import org.partita.server.power.ProcessPowerCommandRunner;
import org.partita.server.reservation.ReservationConfirmer;
import org.partita.server.security.ClusterSecrets;
import org.partita.server.security.HostRegistry;
import org.partita.server.security.JobTokens;
import org.partita.server.security.TokenRegistry;
import org.partita.server.state.ServerIdentity;
import org.partita.server.state.lease.LeaderLease;
import org.partita.server.state.writer.EventLoopTimers;
import org.partita.server.state.writer.ServerTimers;
import org.partita.server.state.writer.Writer;
import org.partita.server.store.PgStore;
import org.partita.server.store.QueryPool;
import org.partita.server.store.StoreThread;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.server.tree.wait.DeadlockDetector;
import org.partita.server.tree.wait.WaitRegistry;
import org.partita.server.tree.wait.WaitWalltimeClocks;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the server's parts together on one event loop. */
final class ServerDaemon extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(ServerDaemon.class);

    private final PbsConf conf;
    private final PostgresDatabase database;
    private final PrometheusMeterRegistry metrics;

    /** Created before start, because Vert.x logs a warning if an instance is created on an event loop. */
    private final Vertx storeLoop = VertxFactory.create();

    ServerDaemon(PbsConf conf, PostgresDatabase database, PrometheusMeterRegistry metrics) {
        this.conf = conf;
        this.database = database;
        this.metrics = metrics;
    }

    @Override
    public Future<?> start() {
        QueryPool queryPool = new QueryPool(vertx, database.connector());
        return ClusterSecrets.load(queryPool, conf).compose(secrets -> serve(queryPool, secrets));
    }

    private Future<?> serve(QueryPool queryPool, ClusterSecrets secrets) {
        ServerIdentity serverIdentity = new ServerIdentity(
                System.getProperty("user.name"),
                conf.home().hostName(),
                conf.home().root(),
                ZoneId.systemDefault());
        StoreThread store = new StoreThread(
                context,
                storeLoop,
                new PgStore(
                        storeLoop,
                        database.connector(),
                        PgStore.leaseHolder(conf.home()),
                        CommitAssembly.TABLES,
                        metrics));
        Writer writer = new Writer(store, serverIdentity, InstantSource.system(), CommitAssembly.RULES);

        JobPayloadStore jobPayloadStore = new JobPayloadStore(queryPool);
        TokenRegistry tokenRegistry = new TokenRegistry(vertx, queryPool, writer::now);
        HostRegistry hostRegistry = new HostRegistry(vertx, queryPool, writer::now, conf);
        JobTokens jobTokens = new JobTokens(writer, secrets.jobKey(), hostRegistry::isRevoked);
        queryPool.followLease(writer);
        LeaderLease leaderLease = new LeaderLease(
                vertx,
                writer,
                store,
                database,
                !conf.failover().isEmpty(),
                () -> writer.execute(new InitializeCluster(conf.server()))
                        .compose(server -> new RestoreFinisher(queryPool, writer).finishRestore())
                        .compose(settled -> tokenRegistry.load())
                        .compose(loaded -> hostRegistry.load()));
        writer.addObserver(leaderLease);

        MomLinks moms = new MomLinks(
                writer,
                job -> jobPayloadStore
                        .load(job)
                        .compose(found -> found.isPresent()
                                ? Future.succeededFuture(found)
                                : writer.execute(new SetJobAside(job, "its script and environment cannot be read"))
                                        .map(found))
                        .map(found -> found.map(payload -> jobTokens.withToken(job, payload))));
        ServerTimers serverTimers = new EventLoopTimers(vertx);
        SchedulerRequests questions = new SchedulerRequests(serverTimers);
        SchedLinks scheds = new SchedLinks(writer, questions, metrics);
        ZoneId zone = serverIdentity.zone();
        ReservationConfirmer reservationConfirmer =
                new ReservationConfirmer(writer, questions, scheds::isServing, serverTimers, zone);
        AutoSchedulers autoSchedulers = new AutoSchedulers(writer, scheds);
        RoutingQueueForwarder forwarder = new RoutingQueueForwarder(writer);
        WaitRegistry waitRegistry = new WaitRegistry(writer);
        JobComments comments = new JobComments(scheds::plan, zone);
        DeadlockDetector deadlocks = new DeadlockDetector(writer, waitRegistry, scheds, comments);
        WaitWalltimeClocks clocks = new WaitWalltimeClocks(writer, waitRegistry, comments);
        jobPayloadStore.setBackpressure(moms::flushed);
        List.of(jobPayloadStore, moms, autoSchedulers, reservationConfirmer, forwarder, waitRegistry, clocks)
                .forEach(writer::addObserver);
        MailQueue mailQueue = new MailQueue(
                vertx,
                serverIdentity,
                () -> writer.view().server().mailSettings(),
                writer::now,
                System.getenv(),
                metrics);
        writer.addObserver(new MailOutbox(context, writer, new PendingMail(queryPool), mailQueue));
        AlertMonitor alertMonitor = new AlertMonitor(
                writer,
                moms,
                scheds,
                deadlocks,
                comments,
                new AlertSender(vertx, () -> writer.view().server(), mailQueue, metrics));
        alertMonitor.watchMail(mailQueue::drainLosses);
        PowerSaver power = new PowerSaver(writer, scheds::topJobs, new ProcessPowerCommandRunner(context));
        IdleTimeMeter meter = new IdleTimeMeter(writer, scheds::topJobs);
        List.of(power, meter).forEach(writer::addObserver);
        ClusterGauges.register(metrics, writer, scheds, alertMonitor);
        RestApi api = new RestApi(
                vertx,
                writer,
                leaderLease,
                queryPool,
                tokenRegistry,
                hostRegistry,
                jobPayloadStore,
                moms,
                scheds,
                questions,
                reservationConfirmer,
                waitRegistry,
                comments,
                jobTokens,
                alertMonitor,
                metrics);
        AccountingLogWriter log = new AccountingLogWriter(
                vertx, new PendingAccountingLines(queryPool), conf.home().accountingLog(), zone);
        writer.addObserver(log);
        PeriodicTasks periodicTasks = new PeriodicTasks(
                vertx,
                writer,
                new PeriodicStateUpdates(
                        writer,
                        moms,
                        reservationConfirmer,
                        autoSchedulers,
                        forwarder,
                        waitRegistry,
                        deadlocks,
                        clocks,
                        power,
                        meter),
                alertMonitor,
                mailQueue,
                new RetentionPurger(queryPool),
                log,
                leaderLease,
                scheds,
                new SchedSupervisor(conf));
        return leaderLease
                .start()
                .compose(loaded -> api.listen(conf, secrets.ca(), zone))
                .recover(failure -> Future.failedFuture(withRemedy(failure)))
                .onSuccess(listening -> {
                    LOG.info("Listening at {}", conf.url());
                    periodicTasks.start();
                });
    }

    private Throwable withRemedy(Throwable failure) {
        if (failure instanceof BindException) {
            return new FatalException(
                    "cannot listen on port " + conf.url().getPort() + " (" + failure.getMessage()
                            + "); choose another with --port, or --port 0 for any free one",
                    failure);
        }
        if (failure instanceof PgStore.LeaseTakenException) {
            return new FatalException(
                    failure.getMessage()
                            + "; stop that one, give this cluster a database of its own, or join it with --standby",
                    failure);
        }
        return failure;
    }
}
