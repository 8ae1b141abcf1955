package org.partita.server.job.http;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import org.partita.core.api.Api;
import org.partita.core.api.ListingMetadata;
import org.partita.core.api.ProblemDetails;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Server;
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
import org.partita.server.job.http.SubjobPager.Item;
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
                exchange -> new Query(exchange).respond());
    }

    /** The state of one listing request. */
    private final class Query {
        private final RestExchange exchange;
        private final JobViewer viewer;
        private final JobListFilter filter;
        private final JobListCursor cursor;
        private final JobListStreamer listing;
        private final int size;

        Query(RestExchange exchange) {
            this.exchange = exchange;
            viewer = renderer.audience(exchange);
            filter = JobListFilter.of(exchange, writer.view());
            cursor = exchange.find(CURSOR).orElseGet(() -> new JobListCursor(writer.revision(), JobListCursor.START));
            long limit = exchange.find(LIMIT).orElse((long) Integer.MAX_VALUE);
            size = (int) Math.min(
                    Math.max(limit + 1, MIN_PAGE_SIZE), viewer.wantsInputs() ? PAGE_SIZE_WITH_INPUTS : PAGE_SIZE);
            Server server = writer.view().server();
            listing = new JobListStreamer(exchange, server, cursor, (int) limit, jobs -> renderer.render(jobs, viewer));
        }

        Future<Void> respond() {
            if (exchange.flag(NEWEST_FIRST) && (exchange.flag(SUBJOBS) || has(IDS) || has(ARRAY))) {
                throw ErrorCode.INVALID_REQUEST.because("newest_first does not go with id, array or subjobs");
            }
            if (has(IDS)) {
                return listByIds(
                        exchange.all(IDS).stream().map(JobFinder::parseRef).toList());
            }
            return exchange.find(ARRAY).map(this::listSubjobs).orElseGet(this::listAll);
        }

        private boolean has(RestParameter<?> parameter) {
            return exchange.find(parameter).isPresent();
        }

        private Future<Void> listAll() {
            long after = JobIds.numberOf(cursor.after());
            if (!exchange.flag(SUBJOBS)) {
                JobPager jobs = new JobPager(writer, history, filter, viewer, size, after, exchange.flag(NEWEST_FIRST));
                return listing.send(jobs::next, List.of());
            }
            JobPager arrays = new JobPager(writer, history, filter.forArrays(), viewer, size, after - 1, false);
            SubjobPager subjobs = new SubjobPager(writer, finder, List.of(), arrays::next, filter, size, cursor);
            return listing.send(subjobs::next, List.of());
        }

        private Future<Void> listSubjobs(String id) {
            return finder.readable(exchange.caller(), JobFinder.parseId(id)).compose(array -> {
                if (!array.isArray()) {
                    throw ErrorCode.INVALID_REQUEST.because(id + " is not an array");
                }
                return send(List.of(new Item(array, false, filter.subjobsOf(writer.view(), array))), List.of());
            });
        }

        private Future<Void> listByIds(List<JobRef> refs) {
            if (refs.size() > Api.MAX_IDS_IN_QUERY) {
                throw ErrorCode.TOO_LARGE.about("ids in a query may be at most " + Api.MAX_IDS_IN_QUERY);
            }
            if (has(ARRAY) || has(LIMIT) || has(CURSOR)) {
                throw ErrorCode.INVALID_REQUEST.because("id does not go with array, limit or cursor");
            }

            List<Long> numbers = refs.stream().map(JobRef::number).toList();
            return finder.find(numbers, finder.historyCutoff()).compose(found -> {
                Server server = writer.view().server();
                List<Item> items = new ArrayList<>();
                List<ProblemDetails> errors = new ArrayList<>();
                for (JobRef ref : refs) {
                    try {
                        Job job = viewer.requireReadable(server, found.get(ref.number()), filter.history());
                        items.add(item(ref, job));
                    } catch (Refusal refusal) {
                        errors.add(ProblemDetails.of(refusal, ref.text(server.name())));
                    }
                }
                return send(items, errors);
            });
        }

        private Item item(JobRef ref, Job job) {

            if (ref.indices() == null) {
                return new Item(
                        job, true, exchange.flag(SUBJOBS) ? filter.subjobsOf(writer.view(), job) : ArrayIndices.NONE);
            }
            if (job.array() == null
                    || ref.indices().stream().noneMatch(job.array().submitted()::contains)) {
                throw ErrorCode.UNKNOWN_JOB.refusal();
            }
            return new Item(job, false, ref.indices());
        }

        private Future<Void> send(List<Item> items, List<ProblemDetails> errors) {
            return listing.send(new SubjobPager(writer, finder, items, null, filter, size, cursor)::next, errors);
        }
    }
}
