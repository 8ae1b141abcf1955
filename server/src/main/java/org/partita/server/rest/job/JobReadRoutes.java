package org.partita.server.rest.job;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.Explanation;
import org.partita.core.api.FailedIndices;
import org.partita.core.api.ListFrame;
import org.partita.core.api.Problem;
import org.partita.core.api.Submission;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobRef;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.status.Explainer;
import org.partita.server.store.History;
import org.partita.server.writer.Writer;

/** The routes that show and explain jobs. */
public final class JobReadRoutes {
    private static final int JOBS_A_PAGE = 2000;
    private static final int JOBS_A_PAGE_WITH_INPUTS = 250;
    static final Content.Attributes JOB =
            new Content.Attributes("Job", "id", JobAttributes.TABLE, Map.of("deleted_by", "Who deleted it"));
    private static final Parameter<List<String>> IDS =
            Parameter.of("id", AttributeType.LIST, "These jobs, in this order; at most " + Api.MOST_IDS_IN_QUERY);
    private static final Parameter<Boolean> SUBJOBS =
            Parameter.of("subjobs", AttributeType.BOOLEAN, "Each array's subjobs too, after it");
    static final Parameter<List<String>> FIELDS =
            Parameter.of("fields", AttributeType.LIST, "Only these attributes, and id");

    private final Writer writer;
    private final History history;
    private final JobFinder finder;
    private final JobRenderer renderer;
    private final JobWaiters waiters;
    private final Explainer explainer;
    private final Submitter submitter;

    public JobReadRoutes(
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

    public void addTo(Routes routes) {
        String one = Api.JOBS + "/:id";
        routes.add(
                Route.get("listJobs", Api.JOBS, "List jobs")
                        .with(IDS, SUBJOBS, FIELDS)
                        .with(JobFilter.PARAMETERS)
                        .answers(new Content.Listing(ListFrame.OfJobs.class, "jobs", JOB)),
                this::list);
        routes.add(
                Route.get("getJob", one, "Show a job, live or finished, or wait for its end")
                        .with(Parameter.WAIT, FIELDS)
                        .answers(JOB),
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

    private Future<Void> list(Exchange exchange) {
        Audience audience = audience(exchange);
        JobFilter filter = JobFilter.of(exchange, writer.view());
        JobListing listing = new JobListing(exchange, writer.view().server(), jobs -> renderer.render(jobs, audience));
        List<JobRef> refs = exchange.all(IDS).stream().map(JobFinder::ref).toList();
        boolean subjobs = exchange.flag(SUBJOBS);
        int size = audience.asksForInputs() ? JOBS_A_PAGE_WITH_INPUTS : JOBS_A_PAGE;

        if (refs.isEmpty()) {
            JobPages pages = new JobPages(writer, history, subjobs ? filter.inAnyState() : filter, audience, size);
            return listing.send(
                    subjobs ? new SubjobPages(writer, finder, List.of(), pages::next, filter, size)::next : pages::next,
                    List.of());
        }
        if (refs.size() > Api.MOST_IDS_IN_QUERY) {
            throw ErrorCode.TOO_LARGE.about("ids in a query may be at most " + Api.MOST_IDS_IN_QUERY);
        }
        return finder.find(refs.stream().map(JobRef::number).toList(), finder.horizon())
                .compose(found -> {
                    List<SubjobPages.Item> items = new ArrayList<>();
                    List<Problem> errors = new ArrayList<>();
                    for (JobRef ref : refs) {
                        try {
                            items.add(item(
                                    ref,
                                    readable(found.get(ref.number()), audience, filter.history()),
                                    subjobs ? filter : null));
                        } catch (Refusal refusal) {
                            errors.add(Problem.of(
                                    refusal, ref.text(writer.view().server().name())));
                        }
                    }
                    return listing.send(new SubjobPages(writer, finder, items, null, filter, size)::next, errors);
                });
    }

    /** With a filter, an array brings its subjobs. */
    private SubjobPages.Item item(JobRef ref, Job job, @Nullable JobFilter subjobs) {
        if (ref.indices() == null) {
            return new SubjobPages.Item(
                    job, true, subjobs == null ? Indices.NONE : subjobs.subjobsOf(writer.view(), job));
        }
        if (job.array() == null || ref.indices().stream().noneMatch(job.array().submitted()::contains)) {
            throw ErrorCode.UNKNOWN_JOB.refusal();
        }
        return new SubjobPages.Item(job, false, ref.indices());
    }

    private Future<Void> failedIndices(Exchange exchange) {
        long id = JobFinder.number(exchange.pathParameter("id"));
        return finder.readable(exchange.caller(), id)
                .compose(finder::failedIn)
                .compose(failed -> exchange.answer(new FailedIndices(failed.text())));
    }

    private Future<Void> show(Exchange exchange) {
        Audience audience = audience(exchange);
        long id = JobFinder.number(exchange.pathParameter("id"));
        Optional<Long> wait = exchange.find(Parameter.WAIT);
        Optional<Job> live = writer.view().jobOrSubjob(id).map(job -> readable(job, audience, true));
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
        long id = JobFinder.number(exchange.pathParameter("id"));
        return finder.readable(exchange.caller(), id)
                .compose(explainer::explain)
                .compose(exchange::answer);
    }

    private Future<Void> dryRun(Exchange exchange) {
        return submitter
                .rehearse(exchange.caller(), exchange.submission(writer.view().server()))
                .compose(explainer::dryRun)
                .compose(exchange::answer);
    }

    private Job readable(@Nullable Job job, Audience audience, boolean evenIfFinished) {
        return audience.readable(writer.view().server(), job, evenIfFinished);
    }

    private Audience audience(Exchange exchange) {
        Role role = writer.role(exchange.caller());
        return Audience.of(exchange.caller(), role, exchange.all(FIELDS));
    }
}
