package org.partita.server.rest.event;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Problem;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.partita.server.rest.http.Connections;
import org.partita.server.store.EventLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reader of the stream. It has at most one write under way, and asks for more only when the socket has taken that. */
final class Follower {
    private static final int BYTES_A_WRITE = 64 << 10;
    private static final int MOST_STALLED_TICKS = 4;
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

    private final EventFeed feed;

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final Supplier<Predicate<EventLog.Logged>> filter;
    private final Promise<Void> over = Promise.promise();
    private long revision;
    private @Nullable Promise<EventFeed.Page> asked;
    private boolean writing;
    private int stalledTicks;

    /** The filter is got anew for each page, since what a caller may see can change. */
    Follower(EventFeed feed, HttpServerRequest request, long after, Supplier<Predicate<EventLog.Logged>> filter) {
        this.feed = feed;

        this.filter = filter;
        this.request = request;
        response = request.response();
        revision = after;
    }

    /** Completes when the stream has ended. It fails only before anything has been sent. */
    Future<Void> start() {
        response.closeHandler(closed -> over.tryComplete());
        if (response.closed()) {
            over.complete();
        } else if (revision > feed.latest()) {
            over.fail(ErrorCode.REVISION_GONE.because("this server has reached only revision " + feed.latest()
                    + "; list again, and follow from the listing's revision"));
        } else if (revision == feed.latest()) {
            write(Buffer.buffer());
        } else {
            ask();
        }
        return over.future().andThen(ended -> withdraw());
    }

    /** Shows that the stream is alive, finds out whether its reader is, and tries the database again if that was away. */
    void tick() {
        if (writing && ++stalledTicks >= MOST_STALLED_TICKS) {
            Connections.cut(request);
        } else if (!writing && response.headWritten() && !over.future().isComplete()) {
            write(Buffer.buffer());
        }
    }

    /** Tells the reader why. */
    void end(Refusal refusal) {
        if (!response.headWritten()) {
            over.tryFail(refusal);
        } else if (writing) {
            Connections.cut(request);
        } else if (over.tryComplete()) {
            response.end("event: problem\ndata: " + Json.text(Problem.of(refusal)) + "\n\n");
        }
    }

    private void ask() {
        Promise<EventFeed.Page> promise = Promise.promise();
        asked = promise;
        promise.future().onComplete(this::take, this::failed);
        feed.ask(revision, promise);
    }

    private void withdraw() {
        if (asked != null) {
            feed.cancel(asked);
            asked = null;
        }
    }

    private void take(EventFeed.Page page) {
        Predicate<EventLog.Logged> wanted = filter.get();
        Buffer messages = Buffer.buffer();
        long reach = page.reach();
        for (EventFeed.Item item : page.items()) {
            if (item.revision() > revision && wanted.test(item.logged())) {
                if (messages.length() >= BYTES_A_WRITE) {
                    reach = item.revision() - 1;
                    break;
                }
                messages.appendBuffer(item.message());
            }
        }
        revision = reach;
        if (messages.length() > 0 || !response.headWritten()) {
            write(messages);
        } else {
            ask();
        }
    }

    private void failed(Throwable failure) {
        if (!(failure instanceof Refusal refusal)) {
            LOG.error("Cannot read the events after revision {}", revision, failure);
            end(ErrorCode.INTERNAL.because("see the server's log"));
        } else if (refusal.code() != ErrorCode.UNAVAILABLE || !response.headWritten()) {
            end(refusal);
        }
    }

    /** Without messages, it sends only the revision, so that a reader whose filter passes little does not resume from far back. */
    private void write(Buffer messages) {
        withdraw();
        if (!response.headWritten()) {
            response.setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
                    .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        }
        writing = true;
        stalledTicks = 0;
        response.write(messages.length() > 0 ? messages : Buffer.buffer("id: " + revision + "\n\n"))
                .onComplete(written -> {
                    writing = false;
                    if (written.failed()) {
                        over.tryComplete();
                    } else if (!over.future().isComplete()) {
                        ask();
                    }
                });
    }
}
