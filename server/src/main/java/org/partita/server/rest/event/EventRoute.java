package org.partita.server.rest.event;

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
import org.partita.server.machine.Caller;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.store.EventLog;
import org.partita.server.writer.Writer;

/** The route that follows changes. */
public final class EventRoute {
    private static final long TICK_MILLIS = 15_000;
    private static final int MOST_READERS = 1000;
    private static final int MOST_READERS_A_USER = 100;
    private static final AttributeType<Long> REVISION =
            AttributeType.INTEGER.requiring("a revision, from 0 on", number -> number >= 0);
    private static final Parameter<Long> AFTER =
            Parameter.of("after", REVISION, "Begin after this revision, such as a listing's; without it, begin now");
    private static final Parameter<Long> LAST_ID =
            Parameter.header("Last-Event-ID", REVISION, "As after, which it beats");

    private final Writer writer;
    private final EventFeed feed;
    private final Map<String, Integer> readersByUser = new HashMap<>();

    public EventRoute(Vertx vertx, Writer writer, EventLog log) {
        this.writer = writer;
        feed = new EventFeed(vertx, log::read, writer::revision);
        writer.addObserver(feed);
    }

    public void addTo(Routes routes) {
        routes.add(
                Route.get("followEvents", Api.EVENT_STREAM, "Follow changes as server-sent events")
                        .with(AFTER, LAST_ID)
                        .with(EventFilter.PARAMETERS)
                        .answers(new Content.Events(ClusterEvent.class)),
                exchange -> follow(exchange, routes));
    }

    private Future<Void> follow(Exchange exchange, Routes routes) {
        Caller caller = exchange.caller();
        EventFilter filter = EventFilter.of(exchange);
        HttpServerRequest request = exchange.context().request();
        Follower follower = new Follower(
                feed,
                request,
                exchange.find(LAST_ID).or(() -> exchange.find(AFTER)).orElseGet(feed::latest),
                () -> filter.seenBy(Audience.visibility(writer, caller)));
        exchange.beginWait();
        enter(caller.user());
        Vertx vertx = exchange.context().vertx();
        long timer = vertx.setPeriodic(TICK_MILLIS, id -> {
            follower.tick();
            // A stream must not outlast its caller's access.
            routes.callerOf(request).onFailure(failure -> {
                if (failure instanceof Refusal refusal) {
                    follower.end(refusal);
                }
            });
        });
        return follower.start().andThen(ended -> {
            vertx.cancelTimer(timer);
            readersByUser.computeIfPresent(caller.user(), (user, count) -> count == 1 ? null : count - 1);
        });
    }

    private void enter(String user) {
        if (readersByUser.getOrDefault(user, 0) >= MOST_READERS_A_USER
                || readersByUser.values().stream().mapToInt(count -> count).sum() >= MOST_READERS) {
            throw ErrorCode.TOO_MANY.because("a user may have " + MOST_READERS_A_USER
                    + " event streams open, and all users together " + MOST_READERS);
        }
        readersByUser.merge(user, 1, Integer::sum);
    }
}
