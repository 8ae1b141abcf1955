package org.partita.server.rest.config;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import org.partita.core.api.Api;
import org.partita.core.api.Snapshot;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.link.Scope;
import org.partita.server.machine.config.Lookup;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.writer.Writer;

/** Gives managers and operators a scheduler's {@link Snapshot}, whether or not that scheduler runs. */
public final class SnapshotRoute {
    private static final int CHANGES_A_SLICE = 2000;

    private final Writer writer;
    private final ZoneId zone;

    public SnapshotRoute(Writer writer, ZoneId zone) {
        this.writer = writer;
        this.zone = zone;
    }

    public void addTo(Routes routes) {
        routes.add(
                Route.get(
                                "getSnapshot",
                                Api.collection(Kind.SCHED) + "/:name" + Api.SNAPSHOT,
                                "Give all that a scheduler sees, for the simulator")
                        .answers(Snapshot.class),
                this::show);
    }

    private Future<Void> show(Exchange exchange) {
        ClusterState view = writer.view();
        Sched sched = (Sched) Lookup.require(view, Kind.SCHED, exchange.pathParameter("name"));
        if (!writer.role(exchange.caller()).covers(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because("a scheduler's snapshot is for managers and operators");
        }
        List<Change> changes = Scope.snapshot(view, sched);
        String empty = Json.text(new Snapshot(sched.name(), writer.now(), zone.getId(), List.of()));
        int inList = empty.lastIndexOf(']');
        HttpServerResponse response = exchange.context().response();
        return response.setChunked(true)
                .putHeader(HttpHeaders.CONTENT_TYPE, Exchange.JSON)
                .write(empty.substring(0, inList))
                .compose(begun -> write(exchange, changes, 0))
                .compose(written -> response.end(empty.substring(inList)));
    }

    /** Changes are immutable, so a long list can be rendered away from the event loop, as fast as it is read. */
    private static Future<Void> write(Exchange exchange, List<Change> changes, int from) {
        int to = Math.min(changes.size(), from + CHANGES_A_SLICE);
        return exchange.context()
                .vertx()
                .executeBlocking(() -> changes.subList(from, to).stream()
                        .map(Json::text)
                        .collect(Collectors.joining(",", from == 0 ? "" : ",", "")))
                .compose(exchange.context().response()::write)
                .compose(written -> to == changes.size() ? Future.succeededFuture() : write(exchange, changes, to));
    }
}
