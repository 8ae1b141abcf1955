package org.partita.server.rest.web;

import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.partita.core.api.Api;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.server.link.Alarms;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.config.Lookup;
import org.partita.server.overview.Overview;
import org.partita.server.overview.Surveyor;
import org.partita.server.overview.Timeline;
import org.partita.server.overview.TimelineDraft;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.writer.Writer;

/** The routes that sum up the cluster, and one scheduler's plan. */
public final class OverviewRoutes {
    private static final long USUAL_HOURS = 24;
    private static final Parameter<Long> HOURS = Parameter.of(
            "hours", AttributeType.integer(1, 24 * 366), "How far ahead to look; without it, " + USUAL_HOURS);

    private final Writer writer;
    private final SchedLinks scheds;
    private final Surveyor surveyor;

    public OverviewRoutes(Writer writer, SchedLinks scheds, SchedQuestions questions, Alarms alarms) {
        this.writer = writer;
        this.scheds = scheds;
        surveyor = new Surveyor(writer, scheds, questions, alarms);
    }

    public void addTo(Routes routes) {
        routes.addOpenIf(
                Server.PUBLIC_OVERVIEW,
                Route.get(
                                "getOverview",
                                Api.OVERVIEW,
                                "Sum up the cluster, naming no job or user. With public_overview, it needs no credential")
                        .answers(Overview.class),
                context -> surveyor.survey()
                        .onComplete(
                                found -> Exchange.send(context, 200, json -> json.writeObject(found)), context::fail));
        routes.add(
                Route.get(
                                "getTimeline",
                                Api.collection(Kind.SCHED) + "/:name/timeline",
                                "Show the running jobs, top jobs and reservations on a scheduler's nodes")
                        .with(HOURS)
                        .answers(Timeline.class),
                this::timeline);
    }

    private Future<Void> timeline(Exchange exchange) {
        Sched sched = (Sched) Lookup.require(writer.view(), Kind.SCHED, exchange.pathParameter("name"));
        Audience audience = Audience.of(exchange.caller(), writer.role(exchange.caller()), List.of());
        long now = writer.now();
        long until = now + TimeUnit.HOURS.toSeconds(exchange.find(HOURS).orElse(USUAL_HOURS));
        return exchange.answer(
                new TimelineDraft(writer.view(), sched, audience, now, until).with(scheds.plan(sched.name())));
    }
}
