package org.partita.server.rest.service;

import io.vertx.core.Future;
import org.partita.core.api.Alert;
import org.partita.core.api.Api;
import org.partita.core.privacy.JobVisibility;
import org.partita.server.alert.Alerts;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.writer.Writer;

/** The route that says what is wrong with the cluster. */
public record AlertRoutes(Writer writer, Alerts alerts) {
    public void addTo(Routes routes) {
        routes.add(
                Route.get("listAlerts", Api.ALERTS, "List the alerts in force").answers(Alert.InForce.class),
                this::list);
    }

    private Future<Void> list(Exchange exchange) {
        JobVisibility reader = Audience.visibility(writer, exchange.caller());
        return exchange.answer(
                new Alert.InForce(alerts.inForce().stream().map(reader::shown).toList()));
    }
}
