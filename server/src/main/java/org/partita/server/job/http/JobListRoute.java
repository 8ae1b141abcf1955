package org.partita.server.job.http;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.api.ListingMetadata;
import org.partita.core.api.ProblemDetails;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobRef;
import org.partita.server.http.JobViewer;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.store.JobHistory;
import org.partita.server.state.writer.Writer;

/** The route that lists jobs. */
public record JobListRoute(Writer writer, JobHistory history, JobFinder finder, JobJsonRenderer renderer) {
    private static final int PAGE_SIZE = 2000;
    private static final int PAGE_SIZE_WITH_INPUTS = 250;
    private static final int MIN_PAGE_SIZE = 200;
    private static final RestParameter<List<String>> IDS =
            RestParameter.of("id", AttributeType.LIST, "These jobs, in this order; at most " + Api.MAX_IDS_IN_QUERY);
    private static final RestParameter<String> ARRAY =
            RestParameter.of("array", AttributeType.TEXT, "The subjobs of this array, finished or not");
    private static final RestParameter<Boolean> SUBJOBS =
            RestParameter.of("subjobs", AttributeType.BOOLEAN, "Each array's subjobs too, after it");
    private static final RestParameter<Boolean> NEWEST_FIRST =
            RestParameter.of("newest_first", AttributeType.BOOLEAN, "In falling order of number");
    private static final RestParameter<Long> LIMIT =
            RestParameter.of("limit", AttributeType.integer(1, 1_000_000), "At most this many, and then a next_cursor");
    private static final RestParameter<JobListCursor> CURSOR =
            RestParameter.of("cursor", JobListCursor.TYPE, "Go on where an earlier page with the same filters ended");

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("listJobs", Api.JOBS, "List jobs")
                        .with(IDS, ARRAY, SUBJOBS, JobJsonRenderer.FIELDS, NEWEST_FIRST, LIMIT, CURSOR)
                        .with(JobListFilter.PARAMETERS)
                        .with(JobListCriteria.parameters())
                        .returns(
                                new ResponseContent.Listing(ListingMetadata.OfJobs.class, "jobs", JobJsonRenderer.JOB)),
                exchange -> new Query(this, exchange).respond());
    }

    /** The state of one listing request. */
    private static final class Query {
        private final JobListRoute route;
        private final Writer writer;
        private final RestExchange exchange;
        private final JobViewer jobViewer;
        private final JobListFilter filter;
        private final JobListCursor cursor;
        private final JobListStreamer listing;
        private final int size;

        Query(JobListRoute route, RestExchange exchange) {
            this.route = route;
            this.exchange = exchange;
            writer = route.writer();
            jobViewer = route.renderer().audience(exchange);
            filter = JobListFilter.of(exchange, writer.view());
            cursor = exchange.find(CURSOR).orElseGet(() -> new JobListCursor(writer.revision(), JobListCursor.START));
            long limit = exchange.find(LIMIT).orElse((long) Integer.MAX_VALUE);
            size = (int) Math.min(
                    Math.max(limit + 1, MIN_PAGE_SIZE), jobViewer.wantsInputs() ? PAGE_SIZE_WITH_INPUTS : PAGE_SIZE);
            listing = new JobListStreamer(
                    exchange,
                    writer.view().server(),
                    cursor,
                    (int) limit,
                    jobs -> route.renderer().render(jobs, jobViewer));
        }

        Future<Void> respond() {
            if (exchange.flag(NEWEST_FIRST)
                    && (exchange.flag(SUBJOBS)
                            || exchange.find(IDS).isPresent()
                            || exchange.find(ARRAY).isPresent())) {
                throw ErrorCode.INVALID_REQUEST.because("newest_first does not go with id, array or subjobs");
            }
            if (exchange.find(IDS).isPresent()) {
                return listByIds(
                        exchange.all(IDS).stream().map(JobFinder::parseRef).toList());
            }
            return exchange.find(ARRAY).map(this::listSubjobs).orElseGet(this::listAll);
        }

        private Future<Void> listAll() {
            if (!exchange.flag(SUBJOBS)) {
                return listing.send(
                        new JobPager(
                                writer,
                                route.history(),
                                filter,
                                jobViewer,
                                size,
                                JobIds.numberOf(cursor.after()),
                                exchange.flag(NEWEST_FIRST))::next,
                        List.of());
            }
            JobPager arrays = new JobPager(
                    writer,
                    route.history(),
                    filter.forArrays(),
                    jobViewer,
                    size,
                    JobIds.numberOf(cursor.after()) - 1,
                    false);
            return listing.send(
                    new SubjobPager(writer, route.finder(), List.of(), arrays::next, filter, size, cursor)::next,
                    List.of());
        }

        private Future<Void> listSubjobs(String id) {
            return route.finder()
                    .readable(exchange.caller(), JobFinder.parseId(id))
                    .compose(array -> {
                        if (!array.isArray()) {
                            throw ErrorCode.INVALID_REQUEST.because(id + " is not an array");
                        }
                        return send(
                                List.of(new SubjobPager.Item(array, false, filter.subjobsOf(writer.view(), array))),
                                List.of());
                    });
        }

        private Future<Void> listByIds(List<JobRef> refs) {
            if (refs.size() > Api.MAX_IDS_IN_QUERY) {
                throw ErrorCode.TOO_LARGE.about("ids in a query may be at most " + Api.MAX_IDS_IN_QUERY);
            }
            if (Stream.<RestParameter<?>>of(ARRAY, LIMIT, CURSOR)
                    .anyMatch(other -> exchange.find(other).isPresent())) {
                throw ErrorCode.INVALID_REQUEST.because("id does not go with array, limit or cursor");
            }
            JobFinder finder = route.finder();
            return finder.find(refs.stream().map(JobRef::number).toList(), finder.historyCutoff())
                    .compose(found -> {
                        List<SubjobPager.Item> items = new ArrayList<>();
                        List<ProblemDetails> errors = new ArrayList<>();
                        for (JobRef ref : refs) {
                            try {
                                items.add(item(
                                        ref,
                                        jobViewer.requireReadable(
                                                writer.view().server(), found.get(ref.number()), filter.history())));
                            } catch (Refusal refusal) {
                                errors.add(ProblemDetails.of(
                                        refusal, ref.text(writer.view().server().name())));
                            }
                        }
                        return send(items, errors);
                    });
        }

        private SubjobPager.Item item(JobRef ref, Job job) {

            if (ref.indices() == null) {
                return new SubjobPager.Item(
                        job, true, exchange.flag(SUBJOBS) ? filter.subjobsOf(writer.view(), job) : ArrayIndices.NONE);
            }
            if (job.array() == null
                    || ref.indices().stream().noneMatch(job.array().submitted()::contains)) {
                throw ErrorCode.UNKNOWN_JOB.refusal();
            }
            return new SubjobPager.Item(job, false, ref.indices());
        }

        private Future<Void> send(List<SubjobPager.Item> items, List<ProblemDetails> errors) {
            return listing.send(
                    new SubjobPager(writer, route.finder(), items, null, filter, size, cursor)::next, errors);
        }
    }
}
