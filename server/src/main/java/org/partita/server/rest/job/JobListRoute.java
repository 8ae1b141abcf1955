package org.partita.server.rest.job;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.api.ListFrame;
import org.partita.core.api.Problem;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobRef;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.store.History;
import org.partita.server.writer.Writer;

/** The route that lists jobs. */
public record JobListRoute(Writer writer, History history, JobFinder finder, JobRenderer renderer) {
    private static final int JOBS_A_PAGE = 2000;
    private static final int JOBS_A_PAGE_WITH_INPUTS = 250;
    private static final int FEWEST_A_PAGE = 200;
    private static final Parameter<List<String>> IDS =
            Parameter.of("id", AttributeType.LIST, "These jobs, in this order; at most " + Api.MOST_IDS_IN_QUERY);
    private static final Parameter<String> ARRAY =
            Parameter.of("array", AttributeType.TEXT, "The subjobs of this array, finished or not");
    private static final Parameter<Boolean> SUBJOBS =
            Parameter.of("subjobs", AttributeType.BOOLEAN, "Each array's subjobs too, after it");
    private static final Parameter<Boolean> NEWEST_FIRST =
            Parameter.of("newest_first", AttributeType.BOOLEAN, "In falling order of number");
    private static final Parameter<Long> LIMIT =
            Parameter.of("limit", AttributeType.integer(1, 1_000_000), "At most this many, and then a next_cursor");
    private static final Parameter<Cursor> CURSOR =
            Parameter.of("cursor", Cursor.TYPE, "Go on where an earlier page with the same filters ended");

    public void addTo(Routes routes) {
        routes.add(
                Route.get("listJobs", Api.JOBS, "List jobs")
                        .with(IDS, ARRAY, SUBJOBS, JobRenderer.FIELDS, NEWEST_FIRST, LIMIT, CURSOR)
                        .with(JobFilter.PARAMETERS)
                        .with(JobCriteria.parameters())
                        .answers(new Content.Listing(ListFrame.OfJobs.class, "jobs", JobRenderer.JOB)),
                exchange -> new Query(this, exchange).answer());
    }

    /** One request. */
    private static final class Query {
        private final JobListRoute route;
        private final Writer writer;
        private final Exchange exchange;
        private final Audience audience;
        private final JobFilter filter;
        private final Cursor cursor;
        private final JobListing listing;
        private final int size;

        Query(JobListRoute route, Exchange exchange) {
            this.route = route;
            this.exchange = exchange;
            writer = route.writer();
            audience = route.renderer().audience(exchange);
            filter = JobFilter.of(exchange, writer.view());
            cursor = exchange.find(CURSOR).orElseGet(() -> new Cursor(writer.revision(), Cursor.START));
            long limit = exchange.find(LIMIT).orElse((long) Integer.MAX_VALUE);
            size = (int) Math.min(
                    Math.max(limit + 1, FEWEST_A_PAGE),
                    audience.asksForInputs() ? JOBS_A_PAGE_WITH_INPUTS : JOBS_A_PAGE);
            listing = new JobListing(
                    exchange,
                    writer.view().server(),
                    cursor,
                    (int) limit,
                    jobs -> route.renderer().render(jobs, audience));
        }

        Future<Void> answer() {
            if (exchange.flag(NEWEST_FIRST)
                    && (exchange.flag(SUBJOBS)
                            || exchange.find(IDS).isPresent()
                            || exchange.find(ARRAY).isPresent())) {
                throw ErrorCode.INVALID_REQUEST.because("newest_first does not go with id, array or subjobs");
            }
            if (exchange.find(IDS).isPresent()) {
                return named(exchange.all(IDS).stream().map(JobFinder::ref).toList());
            }
            return exchange.find(ARRAY).map(this::ofArray).orElseGet(this::all);
        }

        private Future<Void> all() {
            if (!exchange.flag(SUBJOBS)) {
                return listing.send(
                        new JobPages(
                                writer,
                                route.history(),
                                filter,
                                audience,
                                size,
                                JobIds.numberOf(cursor.after()),
                                exchange.flag(NEWEST_FIRST))::next,
                        List.of());
            }
            JobPages arrays = new JobPages(
                    writer,
                    route.history(),
                    filter.forArrays(),
                    audience,
                    size,
                    JobIds.numberOf(cursor.after()) - 1,
                    false);
            return listing.send(
                    new SubjobPages(writer, route.finder(), List.of(), arrays::next, filter, size, cursor)::next,
                    List.of());
        }

        private Future<Void> ofArray(String id) {
            return route.finder()
                    .readable(exchange.caller(), JobFinder.number(id))
                    .compose(array -> {
                        if (!array.isArray()) {
                            throw ErrorCode.INVALID_REQUEST.because(id + " is not an array");
                        }
                        return send(
                                List.of(new SubjobPages.Item(array, false, filter.subjobsOf(writer.view(), array))),
                                List.of());
                    });
        }

        private Future<Void> named(List<JobRef> refs) {
            if (refs.size() > Api.MOST_IDS_IN_QUERY) {
                throw ErrorCode.TOO_LARGE.about("ids in a query may be at most " + Api.MOST_IDS_IN_QUERY);
            }
            if (Stream.<Parameter<?>>of(ARRAY, LIMIT, CURSOR)
                    .anyMatch(other -> exchange.find(other).isPresent())) {
                throw ErrorCode.INVALID_REQUEST.because("id does not go with array, limit or cursor");
            }
            JobFinder finder = route.finder();
            return finder.find(refs.stream().map(JobRef::number).toList(), finder.horizon())
                    .compose(found -> {
                        List<SubjobPages.Item> items = new ArrayList<>();
                        List<Problem> errors = new ArrayList<>();
                        for (JobRef ref : refs) {
                            try {
                                items.add(item(
                                        ref,
                                        audience.readable(
                                                writer.view().server(), found.get(ref.number()), filter.history())));
                            } catch (Refusal refusal) {
                                errors.add(Problem.of(
                                        refusal, ref.text(writer.view().server().name())));
                            }
                        }
                        return send(items, errors);
                    });
        }

        private SubjobPages.Item item(JobRef ref, Job job) {

            if (ref.indices() == null) {
                return new SubjobPages.Item(
                        job, true, exchange.flag(SUBJOBS) ? filter.subjobsOf(writer.view(), job) : Indices.NONE);
            }
            if (job.array() == null
                    || ref.indices().stream().noneMatch(job.array().submitted()::contains)) {
                throw ErrorCode.UNKNOWN_JOB.refusal();
            }
            return new SubjobPages.Item(job, false, ref.indices());
        }

        private Future<Void> send(List<SubjobPages.Item> items, List<Problem> errors) {
            return listing.send(
                    new SubjobPages(writer, route.finder(), items, null, filter, size, cursor)::next, errors);
        }
    }
}
