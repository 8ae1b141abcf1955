package org.partita.server.event;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Map;
import org.partita.core.api.Api;
import org.partita.core.api.ClusterEvent;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.server.http.JobViewer;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;

/** The route that streams changes as server-sent events. */
public final class EventStreamRoute {
    private static final long HEARTBEAT_MILLIS = 15_000;
    private static final int MAX_SUBSCRIBERS = 1000;
    private static final int MAX_SUBSCRIBERS_PER_USER = 100;
    private static final AttributeType<Long> REVISION =
            AttributeType.INTEGER.requiring("a revision, from 0 on", number -> number >= 0);
    private static final RestParameter<Long> AFTER = RestParameter.of(
            "after", REVISION, "Begin after this revision, such as a listing's; without it, begin now");
    private static final RestParameter<Long> LAST_ID =
            RestParameter.header("Last-Event-ID", REVISION, "As after, which it beats");

    private final ReadView readView;
    private final EventFeed feed;
    private final Map<String, Integer> subscribersByUser = new HashMap<>();

    EventStreamRoute(ReadView readView, EventFeed feed) {
        this.readView = readView;
        this.feed = feed;
    }

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("followEvents", Api.EVENT_STREAM, "Follow changes as server-sent events")
                        .with(AFTER, LAST_ID)
                        .with(EventFilter.PARAMETERS)
                        .returns(new ResponseContent.Events(ClusterEvent.class)),
                exchange -> follow(exchange, routes));
    }

    private Future<Void> follow(RestExchange exchange, RestRouteRegistry routes) {
        AuthenticatedCaller caller = exchange.caller();
        EventFilter filter = EventFilter.of(exchange);
        HttpServerRequest request = exchange.context().request();
        EventSubscriber subscriber = new EventSubscriber(
                feed,
                request,
                exchange.find(LAST_ID).or(() -> exchange.find(AFTER)).orElseGet(feed::latestRevision),
                () -> filter.visibleTo(JobViewer.visibility(readView, caller)));
        exchange.beginLongPoll();
        addSubscriber(caller.user());
        Vertx vertx = exchange.context().vertx();
        long timer = vertx.setPeriodic(HEARTBEAT_MILLIS, id -> {
            subscriber.heartbeat();
            // A stream must not outlast its caller's access.
            routes.callerOf(request).onFailure(failure -> {
                if (failure instanceof Refusal refusal) {
                    subscriber.end(refusal);
                }
            });
        });
        return subscriber.start().andThen(ended -> {
            vertx.cancelTimer(timer);
            subscribersByUser.computeIfPresent(caller.user(), (user, count) -> count == 1 ? null : count - 1);
        });
    }

    private void addSubscriber(String user) {
        if (subscribersByUser.getOrDefault(user, 0) >= MAX_SUBSCRIBERS_PER_USER
                || subscribersByUser.values().stream().mapToInt(count -> count).sum() >= MAX_SUBSCRIBERS) {
            throw ErrorCode.TOO_MANY.because("a user may have " + MAX_SUBSCRIBERS_PER_USER
                    + " event streams open, and all users together " + MAX_SUBSCRIBERS);
        }
        subscribersByUser.merge(user, 1, Integer::sum);
    }
}
