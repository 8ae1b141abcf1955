package org.partita.server.rest.config;

import io.vertx.core.Future;
import org.partita.core.api.Api;
import org.partita.core.api.CheckReport;
import org.partita.core.api.ConfigChange;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.server.alert.Alerts;
import org.partita.server.check.Audit;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.JobComments;
import org.partita.server.store.ConfigChanges;
import org.partita.server.writer.Writer;

/** The routes that say what is amiss in the configuration, and how it came to be as it is. */
public record AuditRoutes(Writer writer, ConfigChanges changes, JobComments comments, Alerts alerts) {
    private static final Parameter<Kind> KIND =
            Parameter.of("kind", AttributeType.choice(Kind.class, Kind::word), "Only objects of this kind");
    private static final Parameter<String> NAME = Parameter.of("name", AttributeType.TEXT, "Only objects of this name");
    private static final Parameter<String> ATTRIBUTE =
            Parameter.of("attribute", AttributeType.TEXT, "Only this attribute");
    private static final Parameter<String> USER = Parameter.of("user", AttributeType.TEXT, "Only this user's changes");
    private static final Parameter<Long> BEFORE =
            Parameter.of("before", AttributeType.INTEGER, "Only changes with a lower id");
    private static final Parameter<Long> LAST = Parameter.of(
            "last", AttributeType.integer(1, ConfigChange.MOST_A_PAGE), "How many of the latest to give; unset, 100");

    public void addTo(Routes routes) {
        routes.add(
                Route.get("checkConfiguration", Api.CHECK, "Audit the configuration")
                        .answers(CheckReport.class),
                this::check);
        routes.add(
                Route.get("listChanges", Api.CHANGES, "List changes to the configuration")
                        .with(KIND, NAME, ATTRIBUTE, USER, BEFORE, LAST)
                        .answers(ConfigChange.Page.class),
                this::list);
    }

    private Future<Void> check(Exchange exchange) {
        Role role = writer.role(exchange.caller());
        if (!role.covers(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because("the check is for managers and operators");
        }
        return finish(exchange, new Audit(writer.view(), comments, role));
    }

    private Future<Void> finish(Exchange exchange, Audit audit) {
        return audit.advance()
                ? exchange.context().vertx().timer(1).compose(rested -> finish(exchange, audit))
                : exchange.answer(audit.report(alerts.inForce()));
    }

    private Future<Void> list(Exchange exchange) {
        if (!writer.role(exchange.caller()).covers(Role.MANAGER)) {
            throw ErrorCode.UNAUTHORIZED.because("the record of changes is for the server's managers");
        }
        ConfigChanges.Filter filter = new ConfigChanges.Filter(
                exchange.find(KIND).map(Kind::word).orElse(null),
                exchange.find(NAME).orElse(null),
                exchange.find(ATTRIBUTE).orElse(null),
                exchange.find(USER).orElse(null));
        return changes.latest(
                        filter,
                        exchange.find(BEFORE).orElse(Long.MAX_VALUE),
                        exchange.find(LAST).orElse(100L).intValue())
                .compose(exchange::answer);
    }
}
