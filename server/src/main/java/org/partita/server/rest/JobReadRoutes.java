package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.Problem;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.server.status.Audience;
import org.partita.server.status.Explainer;
import org.partita.server.store.History;
import org.partita.server.writer.Writer;

/** The routes that show and explain jobs. */
final class JobReadRoutes {
    private static final int JOBS_A_PAGE = 2000;
    private static final int JOBS_A_PAGE_WITH_INPUTS = 250;

    private final Writer writer;
    private final History history;
    private final JobFinder finder;
    private final JobRenderer renderer;
    private final JobWaiters waiters;
    private final Explainer explainer;
    private final Submitter submitter;

    JobReadRoutes(
            Writer writer,
            History history,
            JobRenderer renderer,
            JobWaiters waiters,
            Explainer explainer,
            Submitter submitter) {
        this.submitter = submitter;
        this.writer = writer;
        this.history = history;
        this.finder = new JobFinder(writer, history);
        this.renderer = renderer;
        this.waiters = waiters;
        this.explainer = explainer;
    }

    void addTo(Routes routes) {
        routes.add(HttpMethod.GET, Api.JOBS, this::list);
        routes.add(HttpMethod.GET, Api.JOBS + "/:id", this::show);
        routes.add(HttpMethod.GET, Api.JOBS + "/:id" + Api.WHY, this::explain);
        routes.add(HttpMethod.POST, Api.DRY_RUN, this::dryRun);
    }

    private Future<Void> list(Exchange exchange) {
        exchange.allowParameters("id", "queue", "user", "state", "history", "fields");
        Audience audience = audience(exchange);
        JobFilter filter = JobFilter.of(exchange, writer.view());
        JobListing listing = new JobListing(exchange, writer.view().server(), jobs -> renderer.render(jobs, audience));
        List<Long> ids =
                exchange.parameters("id").stream().map(JobFinder::number).toList();
        if (ids.isEmpty()) {
            int size = audience.asksForInputs() ? JOBS_A_PAGE_WITH_INPUTS : JOBS_A_PAGE;
            return listing.send(new JobPages(writer, history, filter, audience, size)::next, List.of());
        }
        if (ids.size() > Api.MOST_IDS_IN_QUERY) {
            throw ErrorCode.TOO_LARGE.about("ids in a query may be at most " + Api.MOST_IDS_IN_QUERY);
        }
        return finder.find(ids, finder.horizon()).compose(found -> {
            List<Job> jobs = new ArrayList<>();
            List<Problem> errors = new ArrayList<>();
            for (long id : ids) {
                try {
                    Optional.of(readable(found.get(id), audience, filter.history()))
                            .filter(filter::keeps)
                            .ifPresent(jobs::add);
                } catch (Refusal refusal) {
                    errors.add(Problem.of(
                            refusal, JobIds.format(id, writer.view().server().name())));
                }
            }
            return listing.send(() -> Future.succeededFuture(new JobPages.Page(jobs, true)), errors);
        });
    }

    private Future<Void> show(Exchange exchange) {
        exchange.allowParameters("wait", "fields");
        Audience audience = audience(exchange);
        long id = JobFinder.number(exchange.pathParameter("id"));
        Optional<Long> wait = exchange.waitSeconds();
        Optional<Job> live = writer.view().job(id).map(job -> readable(job, audience, true));
        Future<Optional<Job>> finished = live.isPresent() && wait.orElse(0L) > 0
                ? waiters.await(id, wait.orElseThrow(), exchange.context())
                : Future.succeededFuture(Optional.empty());
        // Someone who waits for a job gets its result even where history is off.
        long since = wait.isPresent() ? 0 : finder.horizon();
        return finished.compose(job -> job.isPresent()
                        ? Future.succeededFuture(job.get())
                        : finder.find(List.of(id), since).map(found -> readable(found.get(id), audience, true)))
                .compose(job -> renderer.render(List.of(job), audience))
                .compose(json -> exchange.context()
                        .response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, Exchange.JSON)
                        .end(json));
    }

    private Future<Void> explain(Exchange exchange) {
        exchange.allowParameters();
        long id = JobFinder.number(exchange.pathParameter("id"));
        return finder.find(List.of(id), finder.horizon())
                .compose(found -> explainer.explain(readable(found.get(id), audience(exchange), true)))
                .compose(explanation -> exchange.answer(200, explanation));
    }

    private Future<Void> dryRun(Exchange exchange) {
        exchange.allowParameters();
        return submitter
                .rehearse(exchange.caller(), exchange.body(Submission.class))
                .compose(explainer::dryRun)
                .compose(explanation -> exchange.answer(200, explanation));
    }

    private Job readable(@Nullable Job job, Audience audience, boolean evenIfFinished) {
        if (job == null) {
            throw ErrorCode.UNKNOWN_JOB.refusal();
        }
        if (!audience.maySee(writer.view().server(), job)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        if (job.state() instanceof JobState.Finished && !evenIfFinished) {
            throw ErrorCode.JOB_FINISHED.refusal();
        }
        return job;
    }

    private Audience audience(Exchange exchange) {
        Role role = writer.role(exchange.caller());
        return Audience.of(exchange.caller(), role, exchange.parameters("fields"));
    }
}
