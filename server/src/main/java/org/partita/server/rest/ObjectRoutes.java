package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.partita.core.api.Api;
import org.partita.core.api.Reconfiguration;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.config.Authority;
import org.partita.server.machine.config.Configure;
import org.partita.server.machine.config.Lookup;
import org.partita.server.status.ObjectStatus;
import org.partita.server.writer.Writer;

/** The routes for the server, queues, nodes, resources, schedulers and partitions. */
final class ObjectRoutes {
    private final Writer writer;
    private final ObjectStatus status;

    ObjectRoutes(Writer writer, ObjectStatus status) {
        this.writer = writer;
        this.status = status;
    }

    void addTo(Routes routes) {
        for (Kind kind : Kind.values()) {
            String all = Api.collection(kind);
            String one = all + "/:name";
            routes.add(HttpMethod.GET, all, exchange -> list(exchange, kind));
            routes.add(HttpMethod.GET, one, exchange -> show(exchange, kind));
            routes.add(HttpMethod.POST, all, exchange -> create(exchange, kind));
            routes.add(HttpMethod.PATCH, one, exchange -> change(exchange, kind));
            routes.add(HttpMethod.DELETE, one, exchange -> delete(exchange, kind));
        }
    }

    private Future<Void> list(Exchange exchange, Kind kind) {
        ClusterState view = writer.view();
        boolean onlySettings = onlySettings(exchange);
        Role role = writer.role(exchange.caller());
        Authority.requireReads(role, kind);
        return exchange.answerWith(200, json -> {
            json.writeStartObject();
            json.writeStringField("server", view.server().name());
            json.writeArrayFieldStart(kind.plural());
            for (Configured object : view.all(kind)) {
                if (!onlySettings || !isServersOwn(view, object)) {
                    status.write(json, view, role, object, onlySettings);
                }
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    /** What the server makes by itself is nobody's setting. */
    private static boolean isServersOwn(ClusterState view, Configured object) {
        return object instanceof Queue queue
                ? queue.isCopy() || view.reservations().ofQueue(queue.name()).isPresent()
                : object instanceof Sched sched && sched.isDeputy();
    }

    private Future<Void> show(Exchange exchange, Kind kind) {
        boolean onlySettings = onlySettings(exchange);
        Authority.requireReads(writer.role(exchange.caller()), kind);
        Configured object = Lookup.require(writer.view(), kind, exchange.pathParameter("name"));
        if (onlySettings && isServersOwn(writer.view(), object)) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "the server makes " + object.name() + " by itself, so there is nothing to replay; list shows it");
        }
        return exchange.answerWith(
                200, json -> status.write(json, writer.view(), writer.role(exchange.caller()), object, onlySettings));
    }

    private Future<Void> create(Exchange exchange, Kind kind) {
        Reconfiguration body = exchange.body(Reconfiguration.class);
        return configure(
                exchange, Configure.Verb.CREATE, kind, Objects.requireNonNullElse(body.name(), ""), edits(body));
    }

    private Future<Void> change(Exchange exchange, Kind kind) {
        Reconfiguration body = exchange.body(Reconfiguration.class);
        String name = exchange.pathParameter("name");
        if (body.name() != null && !body.name().equals(name)) {
            throw ErrorCode.INVALID_REQUEST.because("an object cannot be renamed");
        }
        return configure(exchange, Configure.Verb.CHANGE, kind, name, edits(body));
    }

    private Future<Void> delete(Exchange exchange, Kind kind) {
        return configure(exchange, Configure.Verb.DELETE, kind, exchange.pathParameter("name"), List.of());
    }

    private Future<Void> configure(Exchange exchange, Configure.Verb verb, Kind kind, String name, List<Edit> edits) {
        return writer.execute(new Configure(exchange.caller(), verb, kind, name, edits))
                .compose(warnings ->
                        exchange.answer(verb == Configure.Verb.CREATE ? 201 : 200, Map.of("warnings", warnings)));
    }

    private static List<Edit> edits(Reconfiguration body) {
        List<Edit> edits = Objects.requireNonNullElse(body.edits(), List.of());
        Limit.EDITS.check(edits.size());
        return edits;
    }

    private static boolean onlySettings(Exchange exchange) {
        exchange.allowParameters("view");
        Optional<String> view = exchange.parameter("view");
        if (view.isPresent() && !view.get().equals("settings")) {
            throw ErrorCode.INVALID_REQUEST.because("the only view is settings");
        }
        return view.isPresent();
    }
}
