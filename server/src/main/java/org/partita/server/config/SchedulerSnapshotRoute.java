package org.partita.server.config;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import org.partita.core.api.Api;
import org.partita.core.api.SchedulerSnapshot;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.link.SchedulerFeed;
import org.partita.server.state.writer.ReadView;

/** Gives managers and operators a scheduler's {@link SchedulerSnapshot}, whether or not that scheduler runs. */
public final class SchedulerSnapshotRoute {
    private static final int CHANGES_PER_SLICE = 2000;

    private final ReadView readView;
    private final ZoneId zone;

    public SchedulerSnapshotRoute(ReadView readView, ZoneId zone) {
        this.readView = readView;
        this.zone = zone;
    }

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get(
                                "getSnapshot",
                                Api.collectionPath(ObjectKind.SCHED) + "/:name" + Api.SNAPSHOT,
                                "Give all that a scheduler sees, for the simulator")
                        .returns(SchedulerSnapshot.class),
                this::show);
    }

    private Future<Void> show(RestExchange exchange) {
        ClusterState view = readView.view();
        Sched sched = (Sched) ConfigLookup.require(view, ObjectKind.SCHED, exchange.pathParameter("name"));
        if (!readView.roleOf(exchange.caller()).isAtLeast(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because("a scheduler's snapshot is for managers and operators");
        }
        List<Change> changes = SchedulerFeed.snapshot(view, sched);
        String empty = Json.text(new SchedulerSnapshot(sched.name(), readView.now(), zone.getId(), List.of()));
        int inList = empty.lastIndexOf(']');
        HttpServerResponse response = exchange.context().response();
        return response.setChunked(true)
                .putHeader(HttpHeaders.CONTENT_TYPE, RestExchange.JSON)
                .write(empty.substring(0, inList))
                .compose(begun -> write(exchange, changes, 0))
                .compose(written -> response.end(empty.substring(inList)));
    }

    /**
     * Changes are immutable, so a long list can be rendered off the event loop, at the pace at which the client reads
     * it.
     */
    private static Future<Void> write(RestExchange exchange, List<Change> changes, int from) {
        int to = Math.min(changes.size(), from + CHANGES_PER_SLICE);
        return exchange.context()
                .vertx()
                .executeBlocking(() -> changes.subList(from, to).stream()
                        .map(Json::text)
                        .collect(Collectors.joining(",", from == 0 ? "" : ",", "")))
                .compose(exchange.context().response()::write)
                .compose(written -> to == changes.size() ? Future.succeededFuture() : write(exchange, changes, to));
    }
}
