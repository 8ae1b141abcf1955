package org.partita.server.rest.job;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.api.ListFrame;
import org.partita.core.api.WaitRequest;
import org.partita.core.api.WaitResult;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.store.History;
import org.partita.server.tree.OpenWait;
import org.partita.server.tree.Waits;
import org.partita.server.writer.Writer;

/** The routes that list a job's tree, and that wait for jobs. */
public record TreeRoutes(Writer writer, History history, JobFinder finder, JobRenderer renderer, Waits waits) {
    private static final int JOBS_A_PAGE = 250;
    private static final long USUAL_WAIT_SECONDS = 300;

    private static final Parameter<Boolean> HISTORY =
            Parameter.of("history", AttributeType.BOOLEAN, "Finished jobs too");
    private static final Parameter<Long> LIMIT =
            Parameter.of("limit", AttributeType.integer(1, 1_000_000), "Only the first so many");

    public void addTo(Routes routes) {
        routes.add(
                Route.get("listTree", Api.JOBS + "/:id" + Api.TREE, "List a job and its descendants, parents first")
                        .with(HISTORY, JobRenderer.FIELDS, LIMIT)
                        .answers(new Content.Listing(ListFrame.OfJobs.class, "jobs", JobRenderer.JOB)),
                this::tree);
        routes.add(
                Route.post(
                                "waitForJobs",
                                Api.WAITS,
                                "Wait for jobs to finish. A job that asks gives back its CPUs meanwhile")
                        .with(Parameter.WAIT, Parameter.IDEMPOTENCY_KEY)
                        .takes(WaitRequest.class)
                        .answers(WaitResult.class),
                this::await);
    }

    private Future<Void> tree(Exchange exchange) {

        Audience audience = renderer.audience(exchange);
        boolean finishedToo = exchange.flag(HISTORY);
        long top = JobFinder.number(exchange.pathParameter("id"));
        JobListing listing = new JobListing(
                exchange,
                writer.view().server(),
                new Cursor(writer.revision(), Cursor.START),
                Integer.MAX_VALUE,
                jobs -> renderer.render(jobs, audience));
        return finder.find(List.of(top), finder.horizon())
                .map(found -> audience.readable(writer.view().server(), found.get(top), finishedToo))
                .compose(job -> finishedToo
                        ? history.subtree(top)
                        : Future.succeededFuture(
                                writer.view().subtree(job).map(Job::id).toList()))
                .map(ids -> ids.stream()
                        .limit(exchange.find(LIMIT).orElse(Long.MAX_VALUE))
                        .iterator())
                .compose(ids -> listing.send(() -> page(ids), List.of()));
    }

    private Future<JobPages.Page> page(Iterator<Long> all) {
        List<Long> ids = new ArrayList<>();
        while (all.hasNext() && ids.size() < JOBS_A_PAGE) {
            ids.add(all.next());
        }
        return finder.find(ids, 0)
                .map(found -> new JobPages.Page(
                        ids.stream()
                                .flatMap(id -> Stream.ofNullable(found.get(id)))
                                .toList(),
                        !all.hasNext()));
    }

    private Future<Void> await(Exchange exchange) {

        long seconds = exchange.find(Parameter.WAIT).orElse(USUAL_WAIT_SECONDS);
        List<String> ids = exchange.body(WaitRequest.class).ids();
        Limit.AWAITED.check(ids == null ? 0 : ids.size());
        OpenWait wait = new OpenWait(
                exchange.caller().run(),
                ids == null ? null : ids.stream().map(JobFinder::number).collect(Collectors.toSet()),
                exchange.idempotencyKey());
        Audience audience = new Audience(exchange.caller(), writer.role(exchange.caller()), Set.of());

        // The time starts after the look-up, so that even the shortest wait learns of jobs that have finished.
        waits.begin(
                wait,
                named -> finder.find(named, 0)
                        .onSuccess(found -> waits.expireAfter(
                                seconds, wait, exchange.context().vertx()))
                        .map(found -> {
                            exchange.beginWait();
                            return visible(named, found, audience);
                        }));
        exchange.context().addEndHandler(ended -> waits.abandon(wait));
        return wait.answer()
                .compose(failed -> finder.idsOf(List.copyOf(failed.orElse(Set.of())))
                        .compose(named -> exchange.answer(new WaitResult(failed.isPresent(), named))));
    }

    private Map<Long, Job> visible(List<Long> ids, Map<Long, Job> found, Audience audience) {
        for (long id : ids) {
            try {
                audience.readable(writer.view().server(), found.get(id), true);
            } catch (Refusal refusal) {
                throw refusal.about(writer.view().idOf(id));
            }
        }
        return found;
    }
}
