package org.partita.server.rest.job;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.partita.core.api.Problem;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.json.Json;
import org.partita.server.rest.http.Exchange;

/** Streams one listing of jobs. Each page waits until the last is sent, so a long list or a slow reader delays nobody. */
final class JobListing {
    private final Exchange exchange;
    private final Server server;
    private final Function<List<Job>, Future<Buffer>> renderer;
    private boolean hasJobs;

    JobListing(Exchange exchange, Server server, Function<List<Job>, Future<Buffer>> renderer) {
        this.exchange = exchange;
        this.server = server;
        this.renderer = renderer;
    }

    Future<Void> send(Supplier<Future<JobPages.Page>> pages, List<Problem> errors) {
        Promise<Void> sent = Promise.promise();
        sendNext(pages, errors, sent);
        return sent.future();
    }

    private void sendNext(Supplier<Future<JobPages.Page>> pages, List<Problem> errors, Promise<Void> sent) {
        Future.succeededFuture()
                .compose(none -> pages.get())
                .compose(page -> renderer.apply(page.jobs())
                        .compose(jobs -> write(jobs, page.last(), errors))
                        .map(page))
                .onComplete(
                        page -> {
                            if (page.last()) {
                                sent.complete();
                            } else {
                                // A timer lets the event loop serve its sockets between pages.
                                exchange.context().vertx().setTimer(1, id -> sendNext(pages, errors, sent));
                            }
                        },
                        sent::fail);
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
            part.appendString(",\"jobs\":[");
        }
        if (jobs.length() > 0) {
            part.appendString(hasJobs ? "," : "").appendBuffer(jobs);
            hasJobs = true;
        }
        return last ? response.end(part.appendString("],\"errors\":" + Json.text(errors) + "}")) : response.write(part);
    }
}
