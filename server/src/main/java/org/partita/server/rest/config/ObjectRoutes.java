package org.partita.server.rest.config;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.text.CaseUtils;
import org.partita.core.api.Api;
import org.partita.core.api.ListFrame;
import org.partita.core.api.Receipt;
import org.partita.core.api.Reconfiguration;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.state.ClusterState;
import org.partita.server.budget.BudgetRecounter;
import org.partita.server.link.FirstPasses;
import org.partita.server.machine.config.Authority;
import org.partita.server.machine.config.Configure;
import org.partita.server.machine.config.Lookup;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.security.UserLists;
import org.partita.server.status.Audience;
import org.partita.server.status.ObjectStatus;
import org.partita.server.writer.Writer;

/** The routes for the server, queues, nodes, resources, schedulers and partitions. */
public final class ObjectRoutes {
    private static final Parameter<String> VIEW = Parameter.of(
            "view",
            AttributeType.matching("settings", "settings"),
            "Only what has been set, which qmgr's print replays");

    private final Writer writer;
    private final ObjectStatus status;
    private final BudgetRecounter recounter;
    private final FirstPasses firstPasses;
    private final UserLists userLists;

    public ObjectRoutes(
            Writer writer,
            ObjectStatus status,
            BudgetRecounter recounter,
            FirstPasses firstPasses,
            UserLists userLists) {
        this.writer = writer;
        this.status = status;
        this.recounter = recounter;
        this.firstPasses = firstPasses;
        this.userLists = userLists;
    }

    public void addTo(Routes routes) {
        Stream.of(Kind.values()).forEach(kind -> addTo(routes, kind));
    }

    private void addTo(Routes routes, Kind kind) {
        String all = Api.collection(kind);
        String one = all + "/:name";
        String plural = CaseUtils.toCamelCase(kind.plural(), true, '_');
        String name = plural.substring(0, plural.length() - 1);
        String words = kind.plural().replace('_', ' ');
        Content.Attributes object = new Content.Attributes(
                name,
                "The attributes of one " + words.substring(0, words.length() - 1) + ".",
                "name",
                kind.table(),
                Map.of());
        routes.add(
                Route.get("list" + plural, all, "List the " + words)
                        .with(VIEW)
                        .answers(new Content.Listing(ListFrame.Whole.class, kind.plural(), object)),
                exchange -> list(exchange, kind));
        routes.add(
                Route.get("get" + name, one, "Show one of the " + words)
                        .with(VIEW)
                        .answers(object),
                exchange -> show(exchange, kind));

        routes.add(
                Route.of(HttpMethod.PATCH, "change" + name, one, "Change one of the " + words)
                        .takes(Reconfiguration.class)
                        .answers(Receipt.Warnings.class),
                exchange -> change(exchange, kind));
        if (kind == Kind.SERVER) {
            return;
        }
        routes.add(
                Route.post("create" + name, all, "Add to the " + words)
                        .takes(Reconfiguration.class)
                        .answers(201, Receipt.Warnings.class),
                exchange -> create(exchange, kind));
        routes.add(
                Route.of(HttpMethod.DELETE, "delete" + name, one, "Delete one of the " + words)
                        .answers(Receipt.Warnings.class),
                exchange -> delete(exchange, kind));
    }

    private Future<Void> list(Exchange exchange, Kind kind) {
        ClusterState view = writer.view();
        boolean onlySettings = onlySettings(exchange);
        JobVisibility reader = Audience.visibility(writer, exchange.caller());
        Authority.requireReads(reader.role(), kind);
        return exchange.answerWith(json -> {
            json.writeStartObject();
            json.writeStringField("server", view.server().name());
            json.writeNumberField("revision", writer.revision());
            json.writeArrayFieldStart(kind.plural());
            for (Configured object : view.all(kind)) {
                if (!onlySettings || !view.isServersOwn(object)) {
                    status.write(json, reader, object, onlySettings);
                }
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private Future<Void> show(Exchange exchange, Kind kind) {
        boolean onlySettings = onlySettings(exchange);
        Authority.requireReads(writer.role(exchange.caller()), kind);
        Configured object = Lookup.require(writer.view(), kind, exchange.pathParameter("name"));
        if (onlySettings && writer.view().isServersOwn(object)) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "the server makes " + object.name() + " by itself, so there is nothing to replay; list shows it");
        }
        return exchange.answerWith(
                json -> status.write(json, Audience.visibility(writer, exchange.caller()), object, onlySettings));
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
        List<Edit> edits = edits(body);
        return firstPasses
                .before(kind, name, edits)
                .compose(passed -> configure(exchange, Configure.Verb.CHANGE, kind, name, edits));
    }

    private Future<Void> delete(Exchange exchange, Kind kind) {
        return configure(exchange, Configure.Verb.DELETE, kind, exchange.pathParameter("name"), List.of());
    }

    private Future<Void> configure(Exchange exchange, Configure.Verb verb, Kind kind, String name, List<Edit> edits) {
        return userLists
                .resolve(edits)
                .compose(resolved -> writer.execute(new Configure(exchange.caller(), verb, kind, name, resolved)))
                .compose(warnings ->
                        kind == Kind.BUDGET ? recounter.catchUp().map(warnings) : Future.succeededFuture(warnings))
                .compose(warnings -> exchange.answer(new Receipt.Warnings(warnings)));
    }

    private static List<Edit> edits(Reconfiguration body) {
        List<Edit> edits = Objects.requireNonNullElse(body.edits(), List.of());
        Limit.EDITS.check(edits.size());
        return edits;
    }

    private static boolean onlySettings(Exchange exchange) {
        return exchange.find(VIEW).isPresent();
    }
}
