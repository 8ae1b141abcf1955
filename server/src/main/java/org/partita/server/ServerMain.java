package org.partita.server;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.transport.Transport;
import io.vertx.micrometer.MicrometerMetricsFactory;
import io.vertx.micrometer.MicrometerMetricsOptions;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import org.partita.core.error.FatalException;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.LogSetup;
import org.partita.core.home.PbsConf;
import org.partita.core.link.ServerEndpoint;
import org.partita.core.link.VertxFactory;
import org.partita.core.link.VertxInternals;
import org.partita.server.store.postgres.PostgresDatabase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** The entry point of the server process. Everything that it has acknowledged is durable, so any signal may end it. */
@Command(
        name = "partita server",
        description = {
            "Runs the server in the foreground, for the cluster that PBS_CONF_FILE names, else /etc/pbs.conf.",
            "It starts the cluster's own PostgreSQL and the schedulers of its host. Any signal may end it, and running jobs go on.",
            "'partita up' and the unit partita-server.service start it for you."
        })
public final class ServerMain {
    private static final Logger LOG = LoggerFactory.getLogger(ServerMain.class);

    private ServerMain() {}

    public static void main(String[] args) {
        try {
            serve(PbsConf.find(System.getenv()));
        } catch (Exception e) {
            LOG.error("Cannot serve", e);
            System.err.println(e instanceof FatalException ? e.getMessage() : "the server failed, see its log: " + e);
        }
        System.exit(1);
    }

    @SuppressWarnings("try") // The lock is held for the whole block but never referenced.
    private static void serve(PbsConf conf) throws IOException, InterruptedException {
        try (DaemonLock lock = DaemonLock.acquire(conf.home().serverLock())
                .orElseThrow(() -> new FatalException(
                        "a server is running already in " + conf.home().root()))) {
            LogSetup.toDirectory(conf.home().serverLogs());
            PostgresDatabase database = PostgresDatabase.of(conf);
            database.ensureRunning();
            database.requireUsable();
            database.requireConnections();
            database.migrate();
            PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            Vertx.builder()
                    .with(VertxFactory.options()
                            .setMetricsOptions(new MicrometerMetricsOptions()
                                    .setEnabled(true)
                                    .setJvmMetricsEnabled(true)))
                    .withTransport(
                            ServerEndpoint.isSecure(conf.url())
                                    ? Transport.NIO
                                    : new VertxInternals.ReusePortTransport())
                    .withMetrics(new MicrometerMetricsFactory(metrics))
                    .build()
                    .deployVerticle(new ServerDaemon(conf, database, metrics))
                    .await();
            new CountDownLatch(1).await();
        }
    }
}
