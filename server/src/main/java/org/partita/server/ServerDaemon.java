package org.partita.server;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.net.BindException;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;
import org.partita.core.link.Loops;
import org.partita.server.alert.Alerts;
import org.partita.server.alert.Herald;
import org.partita.server.link.Alarms;
import org.partita.server.link.LoopAlarms;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedQuestions;
import org.partita.server.logbook.AccountingLog;
import org.partita.server.machine.Site;
import org.partita.server.machine.config.FoundCluster;
import org.partita.server.machine.job.SetAside;
import org.partita.server.mail.MailOutbox;
import org.partita.server.mail.PostOffice;
import org.partita.server.meter.HoldMeter;
import org.partita.server.postgres.Database;
import org.partita.server.power.PowerSaver;
import org.partita.server.power.SiteSwitches;
import org.partita.server.rest.RestApi;
import org.partita.server.routing.Forwarder;
import org.partita.server.routing.ReservationDesk;
import org.partita.server.staffing.Staffing;
import org.partita.server.status.JobComments;
import org.partita.server.store.Hosts;
import org.partita.server.store.Payloads;
import org.partita.server.store.PendingLines;
import org.partita.server.store.PendingMail;
import org.partita.server.store.PgStore;
import org.partita.server.store.Queries;
import org.partita.server.store.Restores;
import org.partita.server.store.Retention;
import org.partita.server.store.Secrets;
import org.partita.server.store.StoreThread;
import org.partita.server.store.Tokens;
import org.partita.server.supervisor.SchedSupervisor;
import org.partita.server.tenure.Tenure;
import org.partita.server.tree.JamWatch;
import org.partita.server.tree.JobTokens;
import org.partita.server.tree.WaitClocks;
import org.partita.server.tree.Waits;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the server's parts together on one event loop. */
final class ServerDaemon extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(ServerDaemon.class);

    private final PbsConf conf;
    private final Database database;
    private final PrometheusMeterRegistry metrics;

    /** Made before the start, since Vert.x warns of an instance that is made on an event loop. */
    private final Vertx storeLoop = Loops.create();

    ServerDaemon(PbsConf conf, Database database, PrometheusMeterRegistry metrics) {
        this.conf = conf;
        this.database = database;
        this.metrics = metrics;
    }

    @Override
    public Future<?> start() {
        Queries queries = new Queries(vertx, database.connector());
        return Secrets.load(queries, conf).compose(secrets -> serve(queries, secrets));
    }

    private Future<?> serve(Queries queries, Secrets secrets) {
        Site site = new Site(
                System.getProperty("user.name"),
                conf.home().hostName(),
                conf.home().root(),
                ZoneId.systemDefault());
        StoreThread store = new StoreThread(
                context, storeLoop, new PgStore(storeLoop, database.connector(), PgStore.holder(conf.home()), metrics));
        Writer writer = new Writer(store, site, InstantSource.system());

        Payloads payloads = new Payloads(queries);
        Tokens tokens = new Tokens(vertx, queries, writer::now);
        Hosts hosts = new Hosts(vertx, queries, writer::now, conf);
        JobTokens jobTokens = new JobTokens(writer, secrets.jobKey(), hosts::isRevoked);
        queries.follow(writer);
        Tenure tenure = new Tenure(
                vertx,
                writer,
                store,
                database,
                !conf.failover().isEmpty(),
                () -> writer.execute(new FoundCluster(conf.server()))
                        .compose(server -> new Restores(queries, writer).settle())
                        .compose(settled -> tokens.load())
                        .compose(loaded -> hosts.load()));
        writer.addObserver(tenure);

        MomLinks moms = new MomLinks(
                writer,
                job -> payloads.load(job)
                        .compose(found -> found.isPresent()
                                ? Future.succeededFuture(found)
                                : writer.execute(new SetAside(job, "its script and environment cannot be read"))
                                        .map(found))
                        .map(found -> found.map(payload -> jobTokens.granted(job, payload))));
        Alarms alarms = new LoopAlarms(vertx);
        SchedQuestions questions = new SchedQuestions(alarms);
        SchedLinks scheds = new SchedLinks(writer, questions, metrics);
        ZoneId zone = site.zone();
        ReservationDesk desk = new ReservationDesk(writer, questions, scheds::isServing, alarms, zone);
        Staffing staffing = new Staffing(writer, scheds);
        Forwarder forwarder = new Forwarder(writer);
        Waits waits = new Waits(writer);
        JobComments comments = new JobComments(scheds::plan, zone);
        JamWatch jams = new JamWatch(writer, waits, scheds, comments);
        WaitClocks clocks = new WaitClocks(writer, waits, comments);
        payloads.paceBy(moms::flushed);
        List.of(payloads, moms, staffing, desk, forwarder, waits, clocks).forEach(writer::addObserver);
        PostOffice post = new PostOffice(
                vertx, site, () -> writer.view().server().mailing(), writer::now, System.getenv(), metrics);
        writer.addObserver(new MailOutbox(context, writer, new PendingMail(queries), post));
        Alerts alerts = new Alerts(
                writer,
                moms,
                scheds,
                jams,
                comments,
                new Herald(vertx, () -> writer.view().server(), post, metrics));
        alerts.watchMail(post::takeLosses);
        PowerSaver power = new PowerSaver(writer, scheds::topJobs, new SiteSwitches(context));
        HoldMeter meter = new HoldMeter(writer, scheds::topJobs);
        List.of(power, meter).forEach(writer::addObserver);
        Gauges.register(metrics, writer, scheds, alerts);
        RestApi api = new RestApi(
                vertx, writer, tenure, queries, tokens, hosts, payloads, moms, scheds, questions, desk, waits, comments,
                jobTokens, alerts, metrics);
        AccountingLog log =
                new AccountingLog(vertx, new PendingLines(queries), conf.home().accountingLog(), zone);
        writer.addObserver(log);
        Chores chores = new Chores(
                vertx,
                writer,
                new Rounds(writer, moms, desk, staffing, forwarder, waits, jams, clocks, power, meter),
                alerts,
                post,
                new Retention(queries),
                log,
                tenure,
                scheds,
                new SchedSupervisor(conf));
        return tenure.begin()
                .compose(loaded -> api.listen(conf, secrets.ca(), zone))
                .recover(failure -> Future.failedFuture(explained(failure)))
                .onSuccess(listening -> {
                    LOG.info("Listening at {}", conf.url());
                    chores.start();
                });
    }

    private Throwable explained(Throwable failure) {
        if (failure instanceof BindException) {
            return new Fatal(
                    "cannot listen on port " + conf.url().getPort() + " (" + failure.getMessage()
                            + "); choose another with --port, or --port 0 for any free one",
                    failure);
        }
        if (failure instanceof PgStore.LeaseTaken) {
            return new Fatal(
                    failure.getMessage()
                            + "; stop that one, give this cluster a database of its own, or join it with --standby",
                    failure);
        }
        return failure;
    }
}
