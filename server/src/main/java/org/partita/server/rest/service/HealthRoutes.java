package org.partita.server.rest.service;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import org.partita.core.api.Api;
import org.partita.core.api.Health;
import org.partita.core.cluster.Sched;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.core.json.Json;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.tenure.Tenure;
import org.partita.server.writer.Writer;

/** The routes for monitors, which need no credential. */
public record HealthRoutes(
        Writer writer,
        Tenure tenure,
        String server,
        MomLinks moms,
        SchedLinks scheds,
        PrometheusMeterRegistry metrics) {
    public void addTo(Routes routes) {
        routes.addOpen(
                Route.get(
                                "getHealth",
                                Api.HEALTH,
                                "Say whether the server works; the status is 503 while it stands by or its database is away")
                        .answers(Health.class),
                this::health);
        routes.addOpen(
                Route.get("getMetrics", "/metrics", "Give metrics for Prometheus")
                        .answers(new Content.PlainText()),
                context -> context.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                        .end(metrics.scrape()));
    }

    private void health(RoutingContext context) {
        long missing = writer.view()
                .scheds()
                .filter(sched -> sched.isScheduling()
                        && sched.settings()
                                .find(Sched.HOST)
                                .map(ThisHost::isCalled)
                                .orElse(true)
                        && !scheds.isServing(sched.name()))
                .count();
        Health health = new Health(
                writer.epoch() == 0 ? server : writer.view().server().name(),
                Version.PARTITA,
                writer.isWritable() && tenure.isServing(),
                tenure.standsBy(),
                moms.connectedCount(),
                (int) missing);
        context.response()
                .setStatusCode(health.writable() ? 200 : 503)
                .putHeader(HttpHeaders.CONTENT_TYPE, Exchange.JSON)
                .end(Json.text(health));
    }
}
