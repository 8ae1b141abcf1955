package org.partita.server.alert;

import io.vertx.core.Future;
import org.partita.core.api.Alert;
import org.partita.core.api.Api;
import org.partita.core.privacy.JobVisibility;
import org.partita.server.http.JobViewer;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.writer.ReadView;

/** The route that lists the active alerts. */
public record AlertRoutes(ReadView readView, AlertMonitor alertMonitor) {
    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("listAlerts", Api.ALERTS, "List the alerts in force")
                        .returns(Alert.ActiveAlerts.class),
                this::list);
    }

    private Future<Void> list(RestExchange exchange) {
        JobVisibility reader = JobViewer.visibility(readView, exchange.caller());
        return exchange.respond(new Alert.ActiveAlerts(
                alertMonitor.activeAlerts().stream().map(reader::redact).toList()));
    }
}
