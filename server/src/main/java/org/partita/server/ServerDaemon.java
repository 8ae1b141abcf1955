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
import org.partita.core.link.EventLoopTimers;
import org.partita.core.link.VertxFactory;
import org.partita.core.process.HookRunner;
import org.partita.server.accounting.PgChargeHistory;
import org.partita.server.alert.AlertSender;
import org.partita.server.feature.DaemonResources;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.store.JobHistory;
import org.partita.server.job.store.JobPayloadStore;
import org.partita.server.mail.MailFeature;
import org.partita.server.mail.MailQueue;
import org.partita.server.os.BlockingExecutor;
import org.partita.server.power.ProcessPowerCommandRunner;
import org.partita.server.security.ClusterSecrets;
import org.partita.server.security.SecurityFeature;
import org.partita.server.state.ServerIdentity;
import org.partita.server.state.lease.LeaderLease;
import org.partita.server.state.writer.Writer;
import org.partita.server.store.PgStore;
import org.partita.server.store.QueryPool;
import org.partita.server.store.StoreThread;
import org.partita.server.store.postgres.PostgresDatabase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link ServerAssembly} on one event loop, with the real ports: PostgreSQL, the clock, programs and mail. */
final class ServerDaemon extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(ServerDaemon.class);
    private static final long TICK_MILLIS = 1000;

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
                        ServerAssembly.TABLES,
                        metrics));
        Writer writer = new Writer(store, serverIdentity, InstantSource.system(), ServerAssembly.RULES);

        LeaderLease lease =
                new LeaderLease(vertx, writer, store, database, !conf.failover().isEmpty());
        SecurityFeature security = new SecurityFeature(context, writer, queryPool, conf, secrets);
        JobPayloadStore payloads = new JobPayloadStore(queryPool);
        MailQueue mail = new MailQueue(
                vertx,
                serverIdentity,
                () -> writer.view().server().mailSettings(),
                writer::now,
                System.getenv(),
                metrics);
        ServerAssembly server = new ServerAssembly(new ServerAssembly.Ports(
                writer,
                List.of(queryPool.leaseFollower(writer), lease, payloads),
                lease::isStandby,
                new EventLoopTimers(vertx),
                metrics,
                BlockingExecutor.returningTo(context),
                new JobHistory(queryPool),
                job -> payloads.load(job)
                        .map(found -> found.map(payload -> security.jobTokens.withToken(job, payload))),
                new PgChargeHistory(queryPool.newReportPool()),
                security.userAcls,
                new HookRunner(conf, conf.home().serverPriv().resolve("hooks"))::run,
                new ProcessPowerCommandRunner(context),
                new AlertSender(vertx, () -> writer.view().server(), mail, metrics),
                mail::drainLosses));
        payloads.setBackpressure(server.kernel.moms()::flushed);

        RestRouteRegistry routes = new RestRouteRegistry(security.authenticator, writer);
        return server.serve(
                        new DaemonResources(vertx, conf, queryPool, lease, routes, metrics),
                        security,
                        new MailFeature(mail))
                .recover(failure -> Future.failedFuture(withRemedy(failure)))
                .onSuccess(listening -> {
                    LOG.info("Listening at {}", conf.url());
                    // The first tick comes at once, because it starts the schedulers.
                    vertx.setPeriodic(
                            0, TICK_MILLIS, id -> server.kernel.tasks().tick());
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
