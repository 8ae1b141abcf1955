package org.partita.server.dashboard;

import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.partita.core.api.Api;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.timer.Timers;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.http.JobViewer;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.state.writer.ReadView;

/** The dashboard's routes for the cluster overview and for a scheduler's timeline. */
public final class OverviewRoutes {
    private static final long DEFAULT_HOURS = 24;
    private static final RestParameter<Long> HOURS = RestParameter.of(
            "hours", AttributeType.integer(1, 24 * 366), "How far ahead to look; without it, " + DEFAULT_HOURS);

    private final ReadView readView;
    private final SchedLinks scheds;
    private final OverviewBuilder builder;

    public OverviewRoutes(ReadView readView, SchedLinks scheds, SchedulerRequests questions, Timers timers) {
        this.readView = readView;
        this.scheds = scheds;
        builder = new OverviewBuilder(readView, scheds, questions, timers);
    }

    public void addTo(RestRouteRegistry routes) {
        routes.addPublicIf(
                Server.PUBLIC_OVERVIEW,
                RestRoute.get(
                                "getOverview",
                                Api.OVERVIEW,
                                "Sum up the cluster, naming no job or user. With public_overview, it needs no credential")
                        .returns(ClusterOverview.class),
                context -> builder.build()
                        .onComplete(
                                found -> RestExchange.send(context, 200, json -> json.writeObject(found)),
                                context::fail));
        routes.add(
                RestRoute.get(
                                "getTimeline",
                                Api.collectionPath(ObjectKind.SCHED) + "/:name/timeline",
                                "Show the running jobs, top jobs and reservations on a scheduler's nodes")
                        .with(HOURS)
                        .returns(TimelineChart.class),
                this::timeline);
    }

    private Future<Void> timeline(RestExchange exchange) {
        Sched sched = (Sched) ConfigLookup.require(readView.view(), ObjectKind.SCHED, exchange.pathParameter("name"));
        JobViewer viewer = JobViewer.of(exchange.caller(), readView.roleOf(exchange.caller()), List.of());
        long now = readView.now();
        long until = now + TimeUnit.HOURS.toSeconds(exchange.find(HOURS).orElse(DEFAULT_HOURS));
        return exchange.respond(
                new TimelineChartBuilder(readView.view(), sched, viewer, now, until).build(scheds.plan(sched.name())));
    }
}
