package org.partita.server.rest.job;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Problem;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.json.Json;
import org.partita.server.rest.http.Exchange;

/** Streams one listing of jobs. Each page waits until the last is sent, so a long list or a slow reader delays nobody. */
final class JobListing {
    private final Exchange exchange;
    private final Server server;
    private final Function<List<Job>, Future<JobRenderer.Slice>> renderer;
    private final Cursor start;
    private int room;
    private @Nullable String nextCursor;
    private boolean hasJobs;

    private record Part(Buffer jobs, @Nullable Supplier<Future<Part>> next) {}

    JobListing(
            Exchange exchange,
            Server server,
            Cursor start,
            int limit,
            Function<List<Job>, Future<JobRenderer.Slice>> renderer) {
        this.start = start;
        room = limit;
        this.exchange = exchange;
        this.server = server;
        this.renderer = renderer;
    }

    Future<Void> send(Supplier<Future<JobPages.Page>> pages, List<Problem> errors) {
        Promise<Void> sent = Promise.promise();
        sendNext(() -> nextPage(pages), errors, sent);
        return sent.future();
    }

    private Future<Part> nextPage(Supplier<Future<JobPages.Page>> pages) {
        return pages.get()
                .map(this::cut)
                .compose(page -> renderer.apply(page.jobs())
                        .map(slice -> part(slice, page.last() ? null : () -> nextPage(pages))));
    }

    private static Part part(JobRenderer.Slice slice, @Nullable Supplier<Future<Part>> nextPage) {
        Supplier<Future<JobRenderer.Slice>> rest = slice.rest();
        return new Part(slice.json(), rest == null ? nextPage : () -> rest.get().map(more -> part(more, nextPage)));
    }

    private void sendNext(Supplier<Future<Part>> parts, List<Problem> errors, Promise<Void> sent) {
        exchange.inTurn(parts)
                .compose(part -> write(part.jobs(), part.next() == null, errors).map(part))
                .onComplete(
                        part -> {
                            Supplier<Future<Part>> next = part.next();
                            if (next == null) {
                                sent.complete();
                            } else {
                                // A timer lets the event loop serve its sockets between pages.
                                exchange.context().vertx().setTimer(1, id -> sendNext(next, errors, sent));
                            }
                        },
                        sent::fail);
    }

    private JobPages.Page cut(JobPages.Page page) {
        List<Job> jobs = page.jobs();
        if (jobs.size() < room || (jobs.size() == room && page.last())) {
            room -= jobs.size();
            return page;
        }
        nextCursor = new Cursor(start.revision(), jobs.get(room - 1).id()).text();
        return new JobPages.Page(jobs.subList(0, room), true);
    }

    private Future<Void> write(Buffer jobs, boolean last, List<Problem> errors) {
        HttpServerResponse response = exchange.context().response();
        Buffer part = Buffer.buffer(jobs.length() + 256);
        if (!response.headWritten()) {
            response.putHeader(HttpHeaders.CONTENT_TYPE, Exchange.JSON).setChunked(!last);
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
