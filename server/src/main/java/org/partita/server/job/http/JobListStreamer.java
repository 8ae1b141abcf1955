package org.partita.server.job.http;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ProblemDetails;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.json.Json;
import org.partita.server.http.RestExchange;
import org.partita.server.job.http.JobJsonRenderer.Slice;
import org.partita.server.job.http.JobPager.Page;

/**
 * Streams one listing of jobs. A page is built only after the previous one is sent, so a long list or a slow client
 * delays nobody else.
 */
public final class JobListStreamer {
    private final RestExchange exchange;
    private final Server server;
    private final Function<List<Job>, Future<Slice>> renderer;
    private final JobListCursor start;
    private int remaining;
    private @Nullable String nextCursor;
    private boolean hasJobs;

    private record Part(Buffer jobs, @Nullable Supplier<Future<Part>> next) {}

    public JobListStreamer(
            RestExchange exchange,
            Server server,
            JobListCursor start,
            int limit,
            Function<List<Job>, Future<Slice>> renderer) {
        this.start = start;
        remaining = limit;
        this.exchange = exchange;
        this.server = server;
        this.renderer = renderer;
    }

    public Future<Void> send(Supplier<Future<Page>> pages, List<ProblemDetails> errors) {
        Promise<Void> sent = Promise.promise();
        sendNext(() -> nextPage(pages), errors, sent);
        return sent.future();
    }

    private Future<Part> nextPage(Supplier<Future<Page>> pages) {
        return pages.get()
                .map(this::applyLimit)
                .compose(page -> renderer.apply(page.jobs())
                        .map(slice -> part(slice, page.last() ? null : () -> nextPage(pages))));
    }

    private static Part part(Slice slice, @Nullable Supplier<Future<Part>> nextPage) {
        Supplier<Future<Slice>> rest = slice.rest();
        return new Part(slice.json(), rest == null ? nextPage : () -> rest.get().map(more -> part(more, nextPage)));
    }

    private void sendNext(Supplier<Future<Part>> parts, List<ProblemDetails> errors, Promise<Void> sent) {
        exchange.inTurn(parts)
                .compose(part -> write(part.jobs(), part.next() == null, errors).map(part))
                .onFailure(sent::fail)
                .onSuccess(part -> {
                    Supplier<Future<Part>> next = part.next();
                    if (next == null) {
                        sent.complete();
                    } else {
                        // A timer lets the event loop serve its sockets between pages.
                        exchange.context().vertx().setTimer(1, id -> sendNext(next, errors, sent));
                    }
                });
    }

    private Page applyLimit(Page page) {
        List<Job> jobs = page.jobs();
        if (jobs.size() < remaining || (jobs.size() == remaining && page.last())) {
            remaining -= jobs.size();
            return page;
        }
        nextCursor = new JobListCursor(start.revision(), jobs.get(remaining - 1).id()).text();
        return new Page(jobs.subList(0, remaining), true);
    }

    private Future<Void> write(Buffer jobs, boolean last, List<ProblemDetails> errors) {
        HttpServerResponse response = exchange.context().response();
        Buffer part = Buffer.buffer(jobs.length() + 256);
        if (!response.headWritten()) {
            response.putHeader(HttpHeaders.CONTENT_TYPE, RestExchange.JSON).setChunked(!last);
            part.appendString("{\"server\":" + Json.text(server.name()));
            server.settings()
                    .find(Server.COMMENT)
                    .ifPresent(text -> part.appendString(",\"server_comment\":" + Json.text(text)));
            part.appendString(",\"revision\":" + start.revision() + ",\"jobs\":[");
        }
        if (jobs.length() > 0) {
            part.appendString(hasJobs ? "," : "").appendBuffer(jobs);
            hasJobs = true;
        }
        String next = nextCursor == null ? "" : ",\"next_cursor\":" + Json.text(nextCursor);
        return last
                ? response.end(part.appendString("],\"errors\":" + Json.text(errors) + next + "}"))
                : response.write(part);
    }
}
