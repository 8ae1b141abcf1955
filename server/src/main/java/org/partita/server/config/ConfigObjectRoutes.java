package org.partita.server.config;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.text.CaseUtils;
import org.partita.core.api.Api;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.api.ListingMetadata;
import org.partita.core.api.WriteResponse;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.state.ClusterState;
import org.partita.server.accounting.BudgetRecounter;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.config.command.ConfigPermissions;
import org.partita.server.config.command.ConfigureObject;
import org.partita.server.http.JobViewer;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.security.UserAclResolver;
import org.partita.server.state.writer.Writer;

/** The routes for the server, queues, nodes, resources, schedulers and partitions. */
public final class ConfigObjectRoutes {
    private static final RestParameter<String> VIEW = RestParameter.of(
            "view",
            AttributeType.matching("settings", "settings"),
            "Only what has been set, which qmgr's print replays");

    private final Writer writer;
    private final ConfigObjectWriter status;
    private final BudgetRecounter recounter;
    private final FirstPassBarrier firstPassBarrier;
    private final UserAclResolver userAclResolver;

    public ConfigObjectRoutes(
            Writer writer,
            ConfigObjectWriter status,
            BudgetRecounter recounter,
            FirstPassBarrier firstPassBarrier,
            UserAclResolver userAclResolver) {
        this.writer = writer;
        this.status = status;
        this.recounter = recounter;
        this.firstPassBarrier = firstPassBarrier;
        this.userAclResolver = userAclResolver;
    }

    public void addTo(RestRouteRegistry routes) {
        Stream.of(ObjectKind.values()).forEach(kind -> addTo(routes, kind));
    }

    private void addTo(RestRouteRegistry routes, ObjectKind kind) {
        String all = Api.collectionPath(kind);
        String one = all + "/:name";
        String plural = CaseUtils.toCamelCase(kind.plural(), true, '_');
        String name = plural.substring(0, plural.length() - 1);
        String words = kind.plural().replace('_', ' ');
        ResponseContent.Attributes object = new ResponseContent.Attributes(
                name,
                "The attributes of one " + words.substring(0, words.length() - 1) + ".",
                "name",
                kind.table(),
                Map.of());
        routes.add(
                RestRoute.get("list" + plural, all, "List the " + words)
                        .with(VIEW)
                        .returns(new ResponseContent.Listing(ListingMetadata.OfObjects.class, kind.plural(), object)),
                exchange -> list(exchange, kind));
        routes.add(
                RestRoute.get("get" + name, one, "Show one of the " + words)
                        .with(VIEW)
                        .returns(object),
                exchange -> show(exchange, kind));

        routes.add(
                RestRoute.of(HttpMethod.PATCH, "change" + name, one, "Change one of the " + words)
                        .takes(ConfigEditRequest.class)
                        .returns(WriteResponse.Warnings.class),
                exchange -> change(exchange, kind));
        if (kind == ObjectKind.SERVER) {
            return;
        }
        routes.add(
                RestRoute.post("create" + name, all, "Add to the " + words)
                        .takes(ConfigEditRequest.class)
                        .returns(201, WriteResponse.Warnings.class),
                exchange -> create(exchange, kind));
        routes.add(
                RestRoute.of(HttpMethod.DELETE, "delete" + name, one, "Delete one of the " + words)
                        .returns(WriteResponse.Warnings.class),
                exchange -> delete(exchange, kind));
    }

    private Future<Void> list(RestExchange exchange, ObjectKind kind) {
        ClusterState view = writer.view();
        boolean onlySettings = onlySettings(exchange);
        JobVisibility reader = JobViewer.visibility(writer, exchange.caller());
        ConfigPermissions.requireCanRead(reader.role(), kind);
        return exchange.respondWith(json -> {
            json.writeStartObject();
            json.writeStringField("server", view.server().name());
            json.writeNumberField("revision", writer.revision());
            json.writeArrayFieldStart(kind.plural());
            for (ConfigObject object : view.all(kind)) {
                if (!onlySettings || !view.isServerGenerated(object)) {
                    status.write(json, reader, object, onlySettings);
                }
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private Future<Void> show(RestExchange exchange, ObjectKind kind) {
        boolean onlySettings = onlySettings(exchange);
        ConfigPermissions.requireCanRead(writer.roleOf(exchange.caller()), kind);
        ConfigObject object = ConfigLookup.require(writer.view(), kind, exchange.pathParameter("name"));
        if (onlySettings && writer.view().isServerGenerated(object)) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "the server makes " + object.name() + " by itself, so there is nothing to replay; list shows it");
        }
        return exchange.respondWith(
                json -> status.write(json, JobViewer.visibility(writer, exchange.caller()), object, onlySettings));
    }

    private Future<Void> create(RestExchange exchange, ObjectKind kind) {
        ConfigEditRequest body = exchange.body(ConfigEditRequest.class);
        return configure(
                exchange, ConfigureObject.Verb.CREATE, kind, Objects.requireNonNullElse(body.name(), ""), edits(body));
    }

    private Future<Void> change(RestExchange exchange, ObjectKind kind) {
        ConfigEditRequest body = exchange.body(ConfigEditRequest.class);
        String name = exchange.pathParameter("name");
        if (body.name() != null && !body.name().equals(name)) {
            throw ErrorCode.INVALID_REQUEST.because("an object cannot be renamed");
        }
        List<AttributeEdit> edits = edits(body);
        return firstPassBarrier
                .awaitBeforeEdit(kind, name, edits)
                .compose(passed -> configure(exchange, ConfigureObject.Verb.CHANGE, kind, name, edits));
    }

    private Future<Void> delete(RestExchange exchange, ObjectKind kind) {
        return configure(exchange, ConfigureObject.Verb.DELETE, kind, exchange.pathParameter("name"), List.of());
    }

    private Future<Void> configure(
            RestExchange exchange, ConfigureObject.Verb verb, ObjectKind kind, String name, List<AttributeEdit> edits) {
        return userAclResolver
                .resolve(edits)
                .compose(resolved -> writer.execute(new ConfigureObject(exchange.caller(), verb, kind, name, resolved)))
                .compose(warnings -> kind == ObjectKind.BUDGET
                        ? recounter.recountMarked().map(warnings)
                        : Future.succeededFuture(warnings))
                .compose(warnings -> exchange.respond(new WriteResponse.Warnings(warnings)));
    }

    private static List<AttributeEdit> edits(ConfigEditRequest body) {
        List<AttributeEdit> edits = Objects.requireNonNullElse(body.edits(), List.of());
        InputLimit.EDITS.check(edits.size());
        return edits;
    }

    private static boolean onlySettings(RestExchange exchange) {
        return exchange.find(VIEW).isPresent();
    }
}
