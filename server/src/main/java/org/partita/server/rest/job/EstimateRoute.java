package org.partita.server.rest.job;

import io.vertx.core.Future;
import org.partita.core.api.Api;
import org.partita.core.api.Estimate;
import org.partita.core.job.JobAttributes;
import org.partita.server.estimate.Estimator;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.store.History;
import org.partita.server.store.PastRuns;
import org.partita.server.writer.Writer;

/** The route that suggests a request. */
public record EstimateRoute(Writer writer, PastRuns past) {
    private static final Parameter<String> NAME = Parameter.of(
                    "name", JobAttributes.NAME.type(), "A job's name. Digits in it do not count")
            .required();

    public void addTo(Routes routes) {
        routes.add(
                Route.get("getEstimate", Api.ESTIMATE, "Suggest a request from the caller's similar jobs")
                        .with(NAME)
                        .answers(Estimate.class),
                this::estimate);
    }

    private Future<Void> estimate(Exchange exchange) {
        String name = exchange.find(NAME).orElseThrow();
        return past.like(
                        exchange.caller().user(),
                        name,
                        History.horizon(writer.view().server(), writer.now()))
                .compose(runs -> exchange.answer(Estimator.of(name, runs)));
    }
}
