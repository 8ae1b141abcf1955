package org.partita.server.job.estimate;

import io.vertx.core.Future;
import org.partita.core.api.Api;
import org.partita.core.api.ResourceEstimate;
import org.partita.core.job.JobAttributes;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.store.JobHistory;
import org.partita.server.state.writer.ReadView;

/** The route that suggests a resource request from the caller's similar past jobs. */
public record ResourceEstimateRoute(ReadView readView, SimilarRunFinder past) {
    private static final RestParameter<String> NAME = RestParameter.of(
                    "name", JobAttributes.NAME.type(), "A job's name. Digits in it do not count")
            .required();

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("getEstimate", Api.ESTIMATE, "Suggest a request from the caller's similar jobs")
                        .with(NAME)
                        .returns(ResourceEstimate.class),
                this::estimate);
    }

    private Future<Void> estimate(RestExchange exchange) {
        String name = exchange.find(NAME).orElseThrow();
        long since = JobHistory.cutoff(readView.view().server(), readView.now());
        return past.findSimilar(exchange.caller().user(), name, since)
                .compose(runs -> exchange.respond(ResourceEstimator.of(name, runs)));
    }
}
