package org.partita.server.job.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.core.api.Api;
import org.partita.core.api.FailedIndices;
import org.partita.core.api.JobExplanation;
import org.partita.core.api.SubmitRequest;
import org.partita.core.explain.JobForecast;
import org.partita.core.job.Job;
import org.partita.core.privacy.JobVisibility;
import org.partita.server.http.JobViewer;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.service.JobSubmitter;
import org.partita.server.job.status.JobExplainer;
import org.partita.server.state.writer.ReadView;
import org.partita.server.tree.wait.PendingWait;
import org.partita.server.tree.wait.WaitRegistry;

/** The routes that show and explain jobs. */
public record JobReadRoutes(
        ReadView readView,
        JobFinder finder,
        JobJsonRenderer renderer,
        WaitRegistry waits,
        JobExplainer explainer,
        JobSubmitter submitter) {
    public void addTo(RestRouteRegistry routes) {
        String one = Api.JOBS + "/:id";

        routes.add(
                RestRoute.get("getJob", one, "Show a job, live or finished, or wait for its end")
                        .with(RestParameter.WAIT, JobJsonRenderer.FIELDS)
                        .returns(JobJsonRenderer.JOB),
                this::show);
        routes.add(
                RestRoute.get("explainJob", one + Api.WHY, "Say why a job waits")
                        .returns(JobExplanation.class),
                this::explain);
        String failed = one + Api.FAILED_INDICES;
        routes.add(
                RestRoute.get("getFailedIndices", failed, "Name the subjobs of an array that have failed")
                        .returns(FailedIndices.class),
                this::failedIndices);
        routes.add(
                RestRoute.post("dryRunJob", Api.DRY_RUN, "Say how a submission would fare, and store nothing")
                        .takes(SubmitRequest.class)
                        .returns(JobExplanation.class),
                this::dryRun);
    }

    private Future<Void> failedIndices(RestExchange exchange) {
        long id = JobFinder.parseId(exchange.pathParameter("id"));
        return finder.readable(exchange.caller(), id)
                .compose(finder::failedSubjobs)
                .compose(failed -> exchange.respond(new FailedIndices(failed.text())));
    }

    private Future<Void> show(RestExchange exchange) {
        JobViewer viewer = renderer.audience(exchange);
        long id = JobFinder.parseId(exchange.pathParameter("id"));
        Optional<Long> wait = exchange.find(RestParameter.WAIT);
        Optional<Job> live = readView.view().jobOrSubjob(id).map(job -> finder.readable(job, viewer));
        Future<Optional<Job>> finished = live.isPresent() && wait.orElse(0L) > 0
                ? awaitFinish(live.get(), wait.orElseThrow(), exchange)
                : Future.succeededFuture(Optional.empty());
        // A caller who waits for a job gets its result even if history is off.
        long since = wait.isPresent() ? 0 : finder.historyCutoff();
        return finished.compose(job -> job.isPresent()
                        ? Future.succeededFuture(job.get())
                        : finder.find(List.of(id), since).map(found -> finder.readable(found.get(id), viewer)))
                .compose(job -> renderer.render(job, viewer))
                .compose(json -> exchange.context()
                        .response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, RestExchange.JSON)
                        .end(json));
    }

    /**
     * Returns the finished job. The result is empty on a timeout, if the client has disconnected, or for a subjob that
     * was deleted before it started.
     */
    private Future<Optional<Job>> awaitFinish(Job job, long seconds, RestExchange exchange) {
        exchange.beginLongPoll();
        PendingWait wait = new PendingWait(null, Set.of(job.id()), null);
        waits.register(wait, named -> Future.succeededFuture(Map.of()));
        waits.expireAfter(seconds, wait, exchange.context().vertx());
        exchange.context().addEndHandler(ended -> waits.abandon(wait));
        return wait.answer().map(failed -> wait.lastEnded());
    }

    private Future<Void> explain(RestExchange exchange) {
        long id = JobFinder.parseId(exchange.pathParameter("id"));
        return finder.readable(exchange.caller(), id)
                .compose(explainer::explain)
                .compose(all -> answer(exchange, all));
    }

    private Future<Void> dryRun(RestExchange exchange) {
        return submitter
                .dryRun(exchange.caller(), exchange.submission(readView.view().server()))
                .compose(explainer::dryRun)
                .compose(all -> answer(exchange, all));
    }

    private Future<Void> answer(RestExchange exchange, JobExplanation all) {
        JobForecast forecast = all.forecast();
        if (forecast == null) {
            return exchange.respond(all);
        }
        JobVisibility visibility = JobViewer.visibility(readView, exchange.caller());
        return exchange.respond(all.withForecast(visibility.redact(forecast)));
    }
}
