package org.partita.server.config.check;

import io.vertx.core.Future;
import java.util.List;
import java.util.function.Supplier;
import org.partita.core.api.Alert;
import org.partita.core.api.Api;
import org.partita.core.api.ConfigChange;
import org.partita.core.api.ConfigCheckReport;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.status.JobComments;
import org.partita.server.state.writer.ReadView;

/** The routes that check the configuration for problems and list its change history. */
public record ConfigAuditRoutes(
        ReadView readView, ConfigChangeLog changes, JobComments comments, Supplier<List<Alert>> alerts) {
    private static final RestParameter<ObjectKind> KIND = RestParameter.of(
            "kind", AttributeType.choice(ObjectKind.class, ObjectKind::keyword), "Only objects of this kind");
    private static final RestParameter<String> NAME =
            RestParameter.of("name", AttributeType.TEXT, "Only objects of this name");
    private static final RestParameter<String> ATTRIBUTE =
            RestParameter.of("attribute", AttributeType.TEXT, "Only this attribute");
    private static final RestParameter<String> USER =
            RestParameter.of("user", AttributeType.TEXT, "Only this user's changes");
    private static final RestParameter<Long> BEFORE =
            RestParameter.of("before", AttributeType.INTEGER, "Only changes with a lower id");
    private static final RestParameter<Long> LAST = RestParameter.of(
            "last", AttributeType.integer(1, ConfigChange.MAX_PAGE_SIZE), "How many of the latest to give; unset, 100");

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("checkConfiguration", Api.CHECK, "Audit the configuration")
                        .returns(ConfigCheckReport.class),
                this::check);
        routes.add(
                RestRoute.get("listChanges", Api.CHANGES, "List changes to the configuration")
                        .with(KIND, NAME, ATTRIBUTE, USER, BEFORE, LAST)
                        .returns(ConfigChange.Page.class),
                this::list);
    }

    private Future<Void> check(RestExchange exchange) {
        Role role = readView.roleOf(exchange.caller());
        if (!role.isAtLeast(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because("the check is for managers and operators");
        }
        return continueAudit(exchange, new ConfigCheck(readView.view(), comments, role));
    }

    private Future<Void> continueAudit(RestExchange exchange, ConfigCheck check) {
        return check.checkNextSlice()
                ? exchange.context().vertx().timer(1).compose(rested -> continueAudit(exchange, check))
                : exchange.respond(check.report(alerts.get()));
    }

    private Future<Void> list(RestExchange exchange) {
        if (!readView.roleOf(exchange.caller()).isAtLeast(Role.MANAGER)) {
            throw ErrorCode.UNAUTHORIZED.because("the record of changes is for the server's managers");
        }
        ConfigChangeLog.Filter filter = new ConfigChangeLog.Filter(
                exchange.find(KIND).map(ObjectKind::keyword).orElse(null),
                exchange.find(NAME).orElse(null),
                exchange.find(ATTRIBUTE).orElse(null),
                exchange.find(USER).orElse(null));
        long before = exchange.find(BEFORE).orElse(Long.MAX_VALUE);
        int limit = exchange.find(LAST).orElse(100L).intValue();
        return changes.latest(filter, before, limit).compose(exchange::respond);
    }
}
