package org.partita.server.tree;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.api.Api;
import org.partita.core.api.ListingMetadata;
import org.partita.core.api.WaitRequest;
import org.partita.core.api.WaitResult;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.server.http.JobViewer;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.http.JobJsonRenderer;
import org.partita.server.job.http.JobListCursor;
import org.partita.server.job.http.JobListStreamer;
import org.partita.server.job.http.JobPager;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.store.JobHistory;
import org.partita.server.state.writer.ReadView;
import org.partita.server.tree.wait.PendingWait;
import org.partita.server.tree.wait.WaitRegistry;

/** The routes that list a job's tree, and that wait for jobs. */
public record JobTreeRoutes(
        ReadView readView, JobHistory history, JobFinder finder, JobJsonRenderer renderer, WaitRegistry waits) {
    private static final int PAGE_SIZE = 250;
    private static final long DEFAULT_WAIT_SECONDS = 300;

    private static final RestParameter<Boolean> HISTORY =
            RestParameter.of("history", AttributeType.BOOLEAN, "Finished jobs too");
    private static final RestParameter<Long> LIMIT =
            RestParameter.of("limit", AttributeType.integer(1, 1_000_000), "Only the first so many");

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("listTree", Api.JOBS + "/:id" + Api.TREE, "List a job and its descendants, parents first")
                        .with(HISTORY, JobJsonRenderer.FIELDS, LIMIT)
                        .returns(
                                new ResponseContent.Listing(ListingMetadata.OfJobs.class, "jobs", JobJsonRenderer.JOB)),
                this::tree);
        routes.add(
                RestRoute.post(
                                "waitForJobs",
                                Api.WAITS,
                                "Wait for jobs to finish. A job that asks gives back its CPUs meanwhile")
                        .with(RestParameter.WAIT, RestParameter.IDEMPOTENCY_KEY)
                        .takes(WaitRequest.class)
                        .returns(WaitResult.class),
                this::await);
    }

    private Future<Void> tree(RestExchange exchange) {

        JobViewer viewer = renderer.audience(exchange);
        boolean finishedToo = exchange.flag(HISTORY);
        long top = JobFinder.parseId(exchange.pathParameter("id"));
        JobListCursor start = new JobListCursor(readView.revision(), JobListCursor.START);
        JobListStreamer listing = new JobListStreamer(
                exchange, readView.view().server(), start, Integer.MAX_VALUE, jobs -> renderer.render(jobs, viewer));
        return finder.find(List.of(top), finder.historyCutoff())
                .map(found -> viewer.requireReadable(readView.view().server(), found.get(top), finishedToo))
                .compose(job -> finishedToo
                        ? history.subtree(top)
                        : Future.succeededFuture(
                                readView.view().subtree(job).map(Job::id).toList()))
                .map(ids -> ids.stream()
                        .limit(exchange.find(LIMIT).orElse(Long.MAX_VALUE))
                        .iterator())
                .compose(ids -> listing.send(() -> page(ids), List.of()));
    }

    private Future<JobPager.Page> page(Iterator<Long> all) {
        List<Long> ids = new ArrayList<>();
        while (all.hasNext() && ids.size() < PAGE_SIZE) {
            ids.add(all.next());
        }
        return finder.find(ids, 0)
                .map(found ->
                        ids.stream().map(found::get).filter(Objects::nonNull).toList())
                .map(jobs -> new JobPager.Page(jobs, !all.hasNext()));
    }

    private Future<Void> await(RestExchange exchange) {

        long seconds = exchange.find(RestParameter.WAIT).orElse(DEFAULT_WAIT_SECONDS);
        List<String> ids = exchange.body(WaitRequest.class).ids();
        InputLimit.AWAITED_JOBS.check(ids == null ? 0 : ids.size());
        PendingWait wait = new PendingWait(
                exchange.caller().run(),
                ids == null ? null : ids.stream().map(JobFinder::parseId).collect(Collectors.toSet()),
                exchange.idempotencyKey());
        JobViewer viewer = new JobViewer(exchange.caller(), readView.roleOf(exchange.caller()), Set.of());

        // The timeout starts after the look-up, so that even the shortest wait reports jobs that have already finished.
        waits.register(
                wait,
                named -> finder.find(named, 0)
                        .onSuccess(found -> waits.expireAfter(
                                seconds, wait, exchange.context().vertx()))
                        .map(found -> {
                            exchange.beginLongPoll();
                            return requireVisible(named, found, viewer);
                        }));
        exchange.context().addEndHandler(ended -> waits.abandon(wait));
        return wait.answer()
                .compose(failed -> finder.idsOf(List.copyOf(failed.orElse(Set.of())))
                        .compose(named -> exchange.respond(new WaitResult(failed.isPresent(), named))));
    }

    private Map<Long, Job> requireVisible(List<Long> ids, Map<Long, Job> found, JobViewer viewer) {
        for (long id : ids) {
            try {
                viewer.requireReadable(readView.view().server(), found.get(id), true);
            } catch (Refusal refusal) {
                throw refusal.about(readView.view().fullIdOf(id));
            }
        }
        return found;
    }
}
