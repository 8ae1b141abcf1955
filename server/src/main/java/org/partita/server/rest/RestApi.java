package org.partita.server.rest;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;
import org.partita.core.home.Versioned;
import org.partita.core.link.Channel;
import org.partita.core.link.Epoch;
import org.partita.core.link.LocalSocket;
import org.partita.core.link.Peer;
import org.partita.core.process.HookRunner;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.alert.Alerts;
import org.partita.server.budget.BudgetRecounter;
import org.partita.server.hook.RequestHooks;
import org.partita.server.link.FirstPasses;
import org.partita.server.link.HostLinks;
import org.partita.server.link.LoopAlarms;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedQuestions;
import org.partita.server.rest.config.AuditRoutes;
import org.partita.server.rest.config.BalanceRoute;
import org.partita.server.rest.config.HookRoutes;
import org.partita.server.rest.config.ObjectRoutes;
import org.partita.server.rest.config.PartitionRoutes;
import org.partita.server.rest.config.SchedRoutes;
import org.partita.server.rest.config.SnapshotRoute;
import org.partita.server.rest.event.EventRoute;
import org.partita.server.rest.http.Authenticator;
import org.partita.server.rest.http.Doorman;
import org.partita.server.rest.http.Failures;
import org.partita.server.rest.http.Lobby;
import org.partita.server.rest.http.Routes;
import org.partita.server.rest.job.EstimateRoute;
import org.partita.server.rest.job.JobEventRoute;
import org.partita.server.rest.job.JobFinder;
import org.partita.server.rest.job.JobListRoute;
import org.partita.server.rest.job.JobOrderRoutes;
import org.partita.server.rest.job.JobReadRoutes;
import org.partita.server.rest.job.JobRenderer;
import org.partita.server.rest.job.JobWriteRoutes;
import org.partita.server.rest.job.ScriptReader;
import org.partita.server.rest.job.Submitter;
import org.partita.server.rest.job.TreeRoutes;
import org.partita.server.rest.openapi.OpenApiRoute;
import org.partita.server.rest.report.ReportRoutes;
import org.partita.server.rest.reservation.ReservationRoutes;
import org.partita.server.rest.service.AlertRoutes;
import org.partita.server.rest.service.HealthRoutes;
import org.partita.server.rest.service.HostRoutes;
import org.partita.server.rest.service.ShutdownRoute;
import org.partita.server.rest.service.TokenRoutes;
import org.partita.server.rest.stream.StreamRoutes;
import org.partita.server.rest.web.OverviewRoutes;
import org.partita.server.rest.web.Pages;
import org.partita.server.rest.web.SignInRoutes;
import org.partita.server.routing.JobRouter;
import org.partita.server.routing.ReservationDesk;
import org.partita.server.routing.Runner;
import org.partita.server.security.LocalClientCheck;
import org.partita.server.security.UserDirectory;
import org.partita.server.security.UserLists;
import org.partita.server.status.Explainer;
import org.partita.server.status.JobComments;
import org.partita.server.status.JobStatus;
import org.partita.server.status.ObjectStatus;
import org.partita.server.store.ConfigChanges;
import org.partita.server.store.EventLog;
import org.partita.server.store.History;
import org.partita.server.store.Host;
import org.partita.server.store.Hosts;
import org.partita.server.store.JobEvents;
import org.partita.server.store.PastRuns;
import org.partita.server.store.Payloads;
import org.partita.server.store.Queries;
import org.partita.server.store.StoredCharges;
import org.partita.server.store.Tokens;
import org.partita.server.tenure.Tenure;
import org.partita.server.tree.JobTokens;
import org.partita.server.tree.Waits;
import org.partita.server.trust.ClusterCa;
import org.partita.server.writer.Writer;

/** Everything that the server answers, on its port and on its socket alike. */
public record RestApi(
        Vertx vertx,
        Writer writer,
        Tenure tenure,
        Queries queries,
        Tokens tokens,
        Hosts hosts,
        Payloads payloads,
        MomLinks moms,
        SchedLinks scheds,
        SchedQuestions questions,
        ReservationDesk reservations,
        Waits waits,
        JobComments comments,
        JobTokens jobTokens,
        Alerts alerts,
        PrometheusMeterRegistry metrics) {
    private static final int LONGEST_LINE = 64 << 10;

    /** They hold the name of each of the caller's groups. */
    private static final int LONGEST_HEADERS = 1 << 20;

    public Future<?> listen(PbsConf conf, @Nullable ClusterCa ca, ZoneId zone) {
        HttpServerOptions options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(LONGEST_LINE)
                .setMaxHeaderSize(LONGEST_HEADERS)
                .setMaxWebSocketMessageSize(Channel.LARGEST_MESSAGE_BYTES)
                .setPerMessageWebSocketCompressionSupported(false)
                .setPerFrameWebSocketCompressionSupported(false);
        Router router = router(conf, ca, zone);
        Lobby lobby = new Lobby();
        Function<HttpServerOptions, HttpServer> server = chosen -> vertx.createHttpServer(chosen)
                .connectionHandler(lobby::receive)
                .requestHandler(router)
                .invalidRequestHandler(Failures::unreadable);
        // The socket comes first, since 'partita up' takes an answer on the port to mean that commands work.
        return new LocalSocket(conf.home().serverSocket())
                .listen(server.apply(options)::listen)
                .compose(local -> Port.listen(vertx, conf, ca, options, server));
    }

    private Router router(PbsConf conf, @Nullable ClusterCa ca, ZoneId zone) {

        History history = new History(queries);
        UserDirectory users = UserDirectory.ofThisHost(
                vertx.getOrCreateContext(), writer.site().host(), writer::now);
        LocalClientCheck localClients = ca != null
                ? null
                : new LocalClientCheck(
                        vertx.getOrCreateContext(),
                        users,
                        () -> writer.view()
                                .server()
                                .settings()
                                .find(Server.TOKEN_PROXIES)
                                .orElse(List.of()));
        Authenticator authenticator = new Authenticator(hosts, tokens, jobTokens, users, localClients);

        JobStatus jobStatus = new JobStatus(comments, moms::sample, writer::now);

        JobRenderer renderer = new JobRenderer(writer, payloads, jobStatus);
        JobRouter jobRouter = new JobRouter(writer, questions, new LoopAlarms(vertx));
        RequestHooks hooks = new RequestHooks(
                writer, new HookRunner(conf, conf.home().serverPriv().resolve("hooks")), vertx.getOrCreateContext());
        JobFinder finder = new JobFinder(writer, history);
        Submitter submitter = new Submitter(
                writer, payloads, jobRouter, hooks, finder, new ScriptReader(vertx, writer, finder, zone));

        Routes routes = new Routes(authenticator, writer);
        new ShutdownRoute(
                        vertx,
                        writer,
                        scheds,
                        moms,
                        submitter,
                        () -> Runtime.getRuntime().halt(0))
                .addTo(routes);
        new JobEventRoute(writer, finder, new JobEvents(queries), comments).addTo(routes);
        new JobWriteRoutes(writer, submitter, finder, hooks).addTo(routes);
        new JobOrderRoutes(writer, finder, moms, new Runner(writer, questions)).addTo(routes);
        new JobListRoute(writer, history, finder, renderer).addTo(routes);
        new JobReadRoutes(writer, finder, renderer, waits, new Explainer(writer, questions, comments), submitter)
                .addTo(routes);
        new EventRoute(
                        vertx,
                        writer,
                        new EventLog(queries, () -> writer.view().server().name()))
                .addTo(routes);
        new StreamRoutes(writer, finder, moms).addTo(routes);
        new TreeRoutes(writer, history, finder, renderer, waits).addTo(routes);
        new SchedRoutes(writer, questions).addTo(routes);
        UserLists userLists = new UserLists(users::knows);
        new ReservationRoutes(writer, reservations, hooks, userLists).addTo(routes);
        BudgetRecounter recounter = new BudgetRecounter(writer, new StoredCharges(queries.apart()));
        writer.addObserver(recounter);
        FirstPasses firstPasses = new FirstPasses(scheds, new LoopAlarms(vertx));
        writer.addObserver(firstPasses);
        new ObjectRoutes(writer, new ObjectStatus(writer.site(), scheds::isServing), recounter, firstPasses, userLists)
                .addTo(routes);
        new HookRoutes(writer).addTo(routes);
        new BalanceRoute(writer).addTo(routes);
        new AuditRoutes(writer, new ConfigChanges(queries), comments, alerts).addTo(routes);
        new PartitionRoutes(writer).addTo(routes);
        new ReportRoutes(vertx, writer, queries.apart(), zone).addTo(routes);
        new SnapshotRoute(writer, zone).addTo(routes);
        new EstimateRoute(writer, new PastRuns(queries)).addTo(routes);
        new TokenRoutes(writer, authenticator, tokens, users).addTo(routes);
        HostLinks links = new HostLinks(writer, moms, scheds);
        writer.addObserver(links);
        new HostRoutes(writer, conf, ca, authenticator, hosts, tokens, links).addTo(routes);
        new AlertRoutes(writer, alerts).addTo(routes);
        new OpenApiRoute().addTo(routes);
        new SignInRoutes(writer, authenticator, tokens, conf.url()).addTo(routes);
        new OverviewRoutes(writer, scheds, questions, new LoopAlarms(vertx)).addTo(routes);
        Pages.addTo(routes);
        new HealthRoutes(writer, tenure, conf.server(), moms, scheds, metrics).addTo(routes);
        routes.addUndeclared(Api.MOM_LINK, context -> link(context, authenticator, FromMom.class, links::acceptMom));
        routes.addUndeclared(
                Api.SCHED_LINK, context -> link(context, authenticator, FromSched.class, links::acceptSched));
        Doorman doorman = new Doorman(tenure);
        writer.addObserver(doorman);
        return doorman.guard(routes.router(vertx));
    }

    private <I, O> void link(
            RoutingContext context,
            Authenticator authenticator,
            Class<I> incoming,
            BiConsumer<Host, Peer<I, O>> acceptor) {
        Host host = authenticator.requireHost(context.request());
        String protocol = Objects.requireNonNullElse(context.request().getHeader(Versioned.LINK_HEADER), "1");
        try {
            Versioned.LINK.require(protocol, "this daemon is newer than the server: it");
        } catch (Fatal unknown) {
            throw ErrorCode.INVALID_REQUEST.because(String.valueOf(unknown.getMessage()));
        }
        writer.requireWritable();
        // An older mom is spoken to in its own protocol, or its jobs would be requeued. An older scheduler could not
        // read
        // the state, and hangs up on seeing the server's number.
        context.response()
                .putHeader(
                        Versioned.LINK_HEADER,
                        incoming == FromMom.class ? protocol.strip() : String.valueOf(Versioned.LINK.current()));
        // A request that has been read to its end can no longer become a WebSocket.
        HttpServerRequest request = context.request().pause();
        authenticator
                .requireClient(request, null)
                .onSuccess(allowed -> request.toWebSocket()
                        .onSuccess(socket -> acceptor.accept(
                                host, new Channel<>(vertx, socket, incoming, Epoch.leading(writer::epoch)))))
                .onFailure(refusal -> {
                    request.resume();
                    context.fail(refusal);
                });
    }
}
