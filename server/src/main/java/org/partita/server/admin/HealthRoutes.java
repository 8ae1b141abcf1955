package org.partita.server.admin;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import org.partita.core.api.Api;
import org.partita.core.api.HealthStatus;
import org.partita.core.cluster.Sched;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.core.json.Json;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.state.lease.LeaderLease;
import org.partita.server.state.writer.ReadView;

/** The health and metrics routes, which need no credential. */
public record HealthRoutes(
        ReadView readView,
        LeaderLease leaderLease,
        String server,
        MomLinks moms,
        SchedLinks scheds,
        PrometheusMeterRegistry metrics) {
    public void addTo(RestRouteRegistry routes) {
        routes.addPublic(
                RestRoute.get(
                                "getHealth",
                                Api.HEALTH,
                                "Say whether the server works; the status is 503 while it stands by or its database is away")
                        .returns(HealthStatus.class),
                this::health);
        routes.addPublic(
                RestRoute.get("getMetrics", "/metrics", "Give metrics for Prometheus")
                        .returns(new ResponseContent.PlainText()),
                context -> context.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                        .end(metrics.scrape()));
    }

    private void health(RoutingContext context) {
        long missing = readView.view()
                .scheds()
                .filter(sched -> sched.isScheduling()
                        && sched.settings()
                                .find(Sched.HOST)
                                .map(ThisHost::hasName)
                                .orElse(true)
                        && !scheds.isServing(sched.name()))
                .count();
        HealthStatus healthStatus = new HealthStatus(
                readView.epoch() == 0 ? server : readView.view().server().name(),
                Version.PARTITA,
                readView.isWritable() && leaderLease.isServing(),
                leaderLease.isStandby(),
                moms.connectedCount(),
                (int) missing);
        context.response()
                .setStatusCode(healthStatus.writable() ? 200 : 503)
                .putHeader(HttpHeaders.CONTENT_TYPE, RestExchange.JSON)
                .end(Json.text(healthStatus));
    }
}
