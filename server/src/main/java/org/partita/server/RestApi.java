package org.partita.server;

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
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.home.PbsConf;
import org.partita.core.link.EpochFence;
import org.partita.core.link.LinkPeer;
import org.partita.core.link.LocalSocket;
import org.partita.core.link.MessageChannel;
import org.partita.core.process.HookRunner;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.accounting.BudgetBalanceRoute;
import org.partita.server.accounting.BudgetRecounter;
import org.partita.server.accounting.PgChargeHistory;
import org.partita.server.accounting.report.ReportRoutes;
import org.partita.server.admin.HealthRoutes;
import org.partita.server.admin.ShutdownRoute;
import org.partita.server.alert.AlertMonitor;
import org.partita.server.alert.AlertRoutes;
import org.partita.server.config.ConfigObjectRoutes;
import org.partita.server.config.ConfigObjectWriter;
import org.partita.server.config.FirstPassBarrier;
import org.partita.server.config.SchedulerPolicyRoutes;
import org.partita.server.config.SchedulerSnapshotRoute;
import org.partita.server.config.check.ConfigAuditRoutes;
import org.partita.server.config.check.ConfigChangeLog;
import org.partita.server.dashboard.DashboardAssets;
import org.partita.server.dashboard.OverviewRoutes;
import org.partita.server.event.EventLogReader;
import org.partita.server.event.EventStreamRoute;
import org.partita.server.hook.HookProgramRoutes;
import org.partita.server.hook.ServerHooks;
import org.partita.server.http.HttpErrorHandler;
import org.partita.server.http.PendingConnectionLimiter;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.http.StandbyGuard;
import org.partita.server.http.openapi.OpenApiRoute;
import org.partita.server.job.AutoRouter;
import org.partita.server.job.estimate.ResourceEstimateRoute;
import org.partita.server.job.estimate.SimilarRunFinder;
import org.partita.server.job.http.JobControlRoutes;
import org.partita.server.job.http.JobJsonRenderer;
import org.partita.server.job.http.JobListRoute;
import org.partita.server.job.http.JobReadRoutes;
import org.partita.server.job.http.JobTraceRoute;
import org.partita.server.job.http.JobWriteRoutes;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.service.JobSubmitter;
import org.partita.server.job.service.QrunService;
import org.partita.server.job.service.ScriptDirectiveReader;
import org.partita.server.job.status.JobComments;
import org.partita.server.job.status.JobExplainer;
import org.partita.server.job.status.JobStatusWriter;
import org.partita.server.job.store.JobHistory;
import org.partita.server.job.store.JobPayloadStore;
import org.partita.server.job.store.JobTraceReader;
import org.partita.server.job.stream.JobStreamRoutes;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.partition.PartitionAdviceRoute;
import org.partita.server.reservation.ReservationConfirmer;
import org.partita.server.reservation.ReservationRoutes;
import org.partita.server.security.HostLinkAuthorizer;
import org.partita.server.security.HostRegistry;
import org.partita.server.security.HostRoutes;
import org.partita.server.security.JobTokens;
import org.partita.server.security.JoinedHost;
import org.partita.server.security.LocalClientCheck;
import org.partita.server.security.RequestAuthenticator;
import org.partita.server.security.SignInRoutes;
import org.partita.server.security.TokenRegistry;
import org.partita.server.security.TokenRoutes;
import org.partita.server.security.UserAclResolver;
import org.partita.server.security.UserDirectory;
import org.partita.server.security.tls.ClusterCa;
import org.partita.server.security.tls.TcpListener;
import org.partita.server.state.lease.LeaderLease;
import org.partita.server.state.writer.EventLoopTimers;
import org.partita.server.state.writer.Writer;
import org.partita.server.store.QueryPool;
import org.partita.server.tree.JobTreeRoutes;
import org.partita.server.tree.wait.WaitRegistry;

/** Assembles all of the server's routes, and serves them on both its port and its Unix socket. */
public record RestApi(
        Vertx vertx,
        Writer writer,
        LeaderLease leaderLease,
        QueryPool queryPool,
        TokenRegistry tokenRegistry,
        HostRegistry hostRegistry,
        JobPayloadStore jobPayloadStore,
        MomLinks moms,
        SchedLinks scheds,
        SchedulerRequests questions,
        ReservationConfirmer reservations,
        WaitRegistry waitRegistry,
        JobComments comments,
        JobTokens jobTokens,
        AlertMonitor alertMonitor,
        PrometheusMeterRegistry metrics) {
    private static final int MAX_REQUEST_LINE_BYTES = 64 << 10;

    /** The limit is large because the headers list all of the caller's groups. */
    private static final int MAX_HEADER_BYTES = 1 << 20;

    public Future<?> listen(PbsConf conf, @Nullable ClusterCa ca, ZoneId zone) {
        HttpServerOptions options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
                .setMaxHeaderSize(MAX_HEADER_BYTES)
                .setMaxWebSocketMessageSize(MessageChannel.MAX_MESSAGE_BYTES)
                .setPerMessageWebSocketCompressionSupported(false)
                .setPerFrameWebSocketCompressionSupported(false);
        Router router = router(conf, ca, zone);
        PendingConnectionLimiter pendingConnectionLimiter = new PendingConnectionLimiter();
        Function<HttpServerOptions, HttpServer> server = chosen -> vertx.createHttpServer(chosen)
                .connectionHandler(pendingConnectionLimiter::register)
                .requestHandler(router)
                .invalidRequestHandler(HttpErrorHandler::handleInvalidRequest);
        // The Unix socket is opened first, because 'partita up' takes a response on the port to mean that commands
        // work.
        return new LocalSocket(conf.home().serverSocket())
                .listen(server.apply(options)::listen)
                .compose(local -> TcpListener.listen(vertx, conf, ca, options, server));
    }

    private Router router(PbsConf conf, @Nullable ClusterCa ca, ZoneId zone) {

        JobHistory history = new JobHistory(queryPool);
        UserDirectory users = UserDirectory.ofThisHost(
                vertx.getOrCreateContext(), writer.serverIdentity().host(), writer::now);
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
        RequestAuthenticator authenticator =
                new RequestAuthenticator(hostRegistry, tokenRegistry, jobTokens, users, localClients);

        JobStatusWriter jobStatusWriter = new JobStatusWriter(comments, moms::latestSample, writer::now);

        JobJsonRenderer renderer = new JobJsonRenderer(writer, jobPayloadStore, jobStatusWriter);
        AutoRouter autoRouter = new AutoRouter(writer, questions, new EventLoopTimers(vertx));
        ServerHooks hooks = new ServerHooks(
                writer, new HookRunner(conf, conf.home().serverPriv().resolve("hooks")), vertx.getOrCreateContext());
        JobFinder finder = new JobFinder(writer, history);
        JobSubmitter submitter = new JobSubmitter(
                writer,
                jobPayloadStore,
                autoRouter,
                hooks,
                finder,
                new ScriptDirectiveReader(vertx, writer, finder, zone));

        RestRouteRegistry routes = new RestRouteRegistry(authenticator, writer);
        new ShutdownRoute(
                        vertx,
                        writer,
                        scheds,
                        moms,
                        submitter,
                        () -> Runtime.getRuntime().halt(0))
                .addTo(routes);
        new JobTraceRoute(writer, finder, new JobTraceReader(queryPool), comments).addTo(routes);
        new JobWriteRoutes(writer, submitter, finder, hooks).addTo(routes);
        new JobControlRoutes(writer, finder, moms, new QrunService(writer, questions)).addTo(routes);
        new JobListRoute(writer, history, finder, renderer).addTo(routes);
        new JobReadRoutes(
                        writer,
                        finder,
                        renderer,
                        waitRegistry,
                        new JobExplainer(writer, questions, comments),
                        submitter)
                .addTo(routes);
        new EventStreamRoute(
                        vertx,
                        writer,
                        new EventLogReader(
                                queryPool, () -> writer.view().server().name()))
                .addTo(routes);
        new JobStreamRoutes(writer, finder, moms).addTo(routes);
        new JobTreeRoutes(writer, history, finder, renderer, waitRegistry).addTo(routes);
        new SchedulerPolicyRoutes(writer, questions).addTo(routes);
        UserAclResolver userAclResolver = new UserAclResolver(users::hasAccount);
        new ReservationRoutes(writer, reservations, hooks, userAclResolver).addTo(routes);
        BudgetRecounter recounter = new BudgetRecounter(writer, new PgChargeHistory(queryPool.newReportPool()));
        writer.addObserver(recounter);
        FirstPassBarrier firstPassBarrier = new FirstPassBarrier(scheds, new EventLoopTimers(vertx));
        writer.addObserver(firstPassBarrier);
        new ConfigObjectRoutes(
                        writer,
                        new ConfigObjectWriter(writer.serverIdentity(), scheds::isServing),
                        recounter,
                        firstPassBarrier,
                        userAclResolver)
                .addTo(routes);
        new HookProgramRoutes(writer).addTo(routes);
        new BudgetBalanceRoute(writer).addTo(routes);
        new ConfigAuditRoutes(writer, new ConfigChangeLog(queryPool), comments, alertMonitor).addTo(routes);
        new PartitionAdviceRoute(writer).addTo(routes);
        new ReportRoutes(vertx, writer, queryPool.newReportPool(), zone).addTo(routes);
        new SchedulerSnapshotRoute(writer, zone).addTo(routes);
        new ResourceEstimateRoute(writer, new SimilarRunFinder(queryPool)).addTo(routes);
        new TokenRoutes(writer, authenticator, tokenRegistry, users).addTo(routes);
        HostLinkAuthorizer links = new HostLinkAuthorizer(writer, moms, scheds);
        writer.addObserver(links);
        new HostRoutes(writer, conf, ca, authenticator, hostRegistry, tokenRegistry, links).addTo(routes);
        new AlertRoutes(writer, alertMonitor).addTo(routes);
        new OpenApiRoute().addTo(routes);
        new SignInRoutes(writer, authenticator, tokenRegistry, conf.url()).addTo(routes);
        new OverviewRoutes(writer, scheds, questions, new EventLoopTimers(vertx)).addTo(routes);
        DashboardAssets.addTo(routes);
        new HealthRoutes(writer, leaderLease, conf.server(), moms, scheds, metrics).addTo(routes);
        routes.addUndeclared(
                Api.MOM_LINK, context -> acceptLink(context, authenticator, FromMom.class, links::acceptMom));
        routes.addUndeclared(
                Api.SCHED_LINK, context -> acceptLink(context, authenticator, FromSched.class, links::acceptSched));
        StandbyGuard standbyGuard = new StandbyGuard(leaderLease);
        writer.addObserver(standbyGuard);
        return standbyGuard.install(routes.router(vertx));
    }

    private <I, O> void acceptLink(
            RoutingContext context,
            RequestAuthenticator authenticator,
            Class<I> incoming,
            BiConsumer<JoinedHost, LinkPeer<I, O>> acceptor) {
        JoinedHost host = authenticator.requireHost(context.request());
        String protocol = context.request().getHeader(FormatVersion.LINK_HEADER);
        try {
            FormatVersion.LINK.requireSupported(
                    protocol, protocol == null ? "this daemon" : "this daemon is newer than the server: it");
        } catch (FatalException unknown) {
            throw ErrorCode.INVALID_REQUEST.because(String.valueOf(unknown.getMessage()));
        }
        writer.requireWritable();
        // An older mom is answered in its own protocol version, or its jobs would be requeued. An older scheduler could
        // not read the state, and disconnects when it sees the server's version.
        context.response()
                .putHeader(
                        FormatVersion.LINK_HEADER,
                        incoming == FromMom.class ? protocol.strip() : String.valueOf(FormatVersion.LINK.current()));
        // A request that has been read to its end can no longer become a WebSocket.
        HttpServerRequest request = context.request().pause();
        authenticator
                .requireClient(request, null)
                .onSuccess(allowed -> request.toWebSocket()
                        .onSuccess(socket -> acceptor.accept(
                                host,
                                new MessageChannel<>(vertx, socket, incoming, EpochFence.forServer(writer::epoch)))))
                .onFailure(refusal -> {
                    request.resume();
                    context.fail(refusal);
                });
    }
}
