package org.partita.server.rest.job;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.core.api.Api;
import org.partita.core.api.Explanation;
import org.partita.core.api.FailedIndices;
import org.partita.core.api.Submission;
import org.partita.core.explain.Forecast;
import org.partita.core.job.Job;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.status.Explainer;
import org.partita.server.tree.OpenWait;
import org.partita.server.tree.Waits;
import org.partita.server.writer.Writer;

/** The routes that show and explain jobs. */
public record JobReadRoutes(
        Writer writer, JobFinder finder, JobRenderer renderer, Waits waits, Explainer explainer, Submitter submitter) {
    public void addTo(Routes routes) {
        String one = Api.JOBS + "/:id";

        routes.add(
                Route.get("getJob", one, "Show a job, live or finished, or wait for its end")
                        .with(Parameter.WAIT, JobRenderer.FIELDS)
                        .answers(JobRenderer.JOB),
                this::show);
        routes.add(
                Route.get("explainJob", one + Api.WHY, "Say why a job waits").answers(Explanation.class),
                this::explain);
        routes.add(
                Route.get("getFailedIndices", one + Api.FAILED_INDICES, "Name the subjobs of an array that have failed")
                        .answers(FailedIndices.class),
                this::failedIndices);
        routes.add(
                Route.post("dryRunJob", Api.DRY_RUN, "Say how a submission would fare, and store nothing")
                        .takes(Submission.class)
                        .answers(Explanation.class),
                this::dryRun);
    }

    private Future<Void> failedIndices(Exchange exchange) {
        long id = JobFinder.number(exchange.pathParameter("id"));
        return finder.readable(exchange.caller(), id)
                .compose(finder::failedIn)
                .compose(failed -> exchange.answer(new FailedIndices(failed.text())));
    }

    private Future<Void> show(Exchange exchange) {
        Audience audience = renderer.audience(exchange);
        long id = JobFinder.number(exchange.pathParameter("id"));
        Optional<Long> wait = exchange.find(Parameter.WAIT);
        Optional<Job> live = writer.view().jobOrSubjob(id).map(job -> finder.readable(job, audience));
        Future<Optional<Job>> finished = live.isPresent() && wait.orElse(0L) > 0
                ? watch(live.get(), wait.orElseThrow(), exchange)
                : Future.succeededFuture(Optional.empty());
        // Someone who waits for a job gets its result even where history is off.
        long since = wait.isPresent() ? 0 : finder.horizon();
        return finished.compose(job -> job.isPresent()
                        ? Future.succeededFuture(job.get())
                        : finder.find(List.of(id), since).map(found -> finder.readable(found.get(id), audience)))
                .compose(job -> renderer.render(job, audience))
                .compose(json -> exchange.context()
                        .response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, Exchange.JSON)
                        .end(json));
    }

    /** Gives the finished job, unless the time is up, the reader has gone, or a subjob was deleted before it started. */
    private Future<Optional<Job>> watch(Job job, long seconds, Exchange exchange) {
        exchange.beginWait();
        OpenWait wait = new OpenWait(null, Set.of(job.id()), null);
        waits.begin(wait, named -> Future.succeededFuture(Map.of()));
        waits.expireAfter(seconds, wait, exchange.context().vertx());
        exchange.context().addEndHandler(ended -> waits.abandon(wait));
        return wait.answer().map(failed -> wait.lastEnded());
    }

    private Future<Void> explain(Exchange exchange) {
        long id = JobFinder.number(exchange.pathParameter("id"));
        return finder.readable(exchange.caller(), id)
                .compose(explainer::explain)
                .compose(all -> answer(exchange, all));
    }

    private Future<Void> dryRun(Exchange exchange) {
        return submitter
                .rehearse(exchange.caller(), exchange.submission(writer.view().server()))
                .compose(explainer::dryRun)
                .compose(all -> answer(exchange, all));
    }

    private Future<Void> answer(Exchange exchange, Explanation all) {
        Forecast forecast = all.forecast();
        return exchange.answer(
                forecast == null
                        ? all
                        : all.with(
                                Audience.visibility(writer, exchange.caller()).shown(forecast)));
    }
}
