package org.partita.server.event;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.partita.server.event.EventLogReader.OwnedEvent;
import org.partita.server.http.HttpConnections;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client of the event stream. For backpressure, it has at most one write in flight, and asks for more events only
 * when the socket has accepted that write.
 */
final class EventSubscriber {
    private static final int BYTES_PER_WRITE = 64 << 10;
    private static final int MAX_STALLED_HEARTBEATS = 4;
    private static final Logger LOG = LoggerFactory.getLogger(EventSubscriber.class);

    private final EventFeed feed;

    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final Supplier<Predicate<OwnedEvent>> filter;
    private final Promise<Void> finished = Promise.promise();
    private long revision;
    private @Nullable Promise<EventFeed.Page> pendingPage;
    private boolean writing;
    private int stalledHeartbeats;

    /** The filter is fetched again for each page, because what a caller may see can change. */
    EventSubscriber(EventFeed feed, HttpServerRequest request, long after, Supplier<Predicate<OwnedEvent>> filter) {
        this.feed = feed;

        this.filter = filter;
        this.request = request;
        response = request.response();
        revision = after;
    }

    /** Completes when the stream has ended. It fails only before anything has been sent. */
    Future<Void> start() {
        response.closeHandler(closed -> finished.tryComplete());
        if (response.closed()) {
            finished.complete();
        } else if (revision > feed.latestRevision()) {
            finished.fail(ErrorCode.REVISION_GONE.because("this server has reached only revision "
                    + feed.latestRevision() + "; list again, and follow from the listing's revision"));
        } else if (revision == feed.latestRevision()) {
            write(Buffer.buffer());
        } else {
            requestPage();
        }
        return finished.future().andThen(ended -> cancelPageRequest());
    }

    /** Sends a heartbeat, drops a client that has stalled, and retries the database if it was unavailable. */
    void heartbeat() {
        if (writing && ++stalledHeartbeats >= MAX_STALLED_HEARTBEATS) {
            HttpConnections.abort(request);
        } else if (!writing && response.headWritten() && !finished.future().isComplete()) {
            write(Buffer.buffer());
        }
    }

    /** Ends the stream, and tells the client why if possible. */
    void end(Refusal refusal) {
        if (!response.headWritten()) {
            finished.tryFail(refusal);
        } else if (writing) {
            HttpConnections.abort(request);
        } else if (finished.tryComplete()) {
            response.end("event: problem\ndata: " + Json.text(ProblemDetails.of(refusal)) + "\n\n");
        }
    }

    private void requestPage() {
        Promise<EventFeed.Page> promise = Promise.promise();
        pendingPage = promise;
        promise.future().onComplete(this::onPage, this::onReadFailure);
        feed.requestPage(revision, promise);
    }

    private void cancelPageRequest() {
        if (pendingPage != null) {
            feed.cancel(pendingPage);
            pendingPage = null;
        }
    }

    private void onPage(EventFeed.Page page) {
        Predicate<OwnedEvent> wanted = filter.get();
        Buffer messages = Buffer.buffer();
        long lastRevision = page.lastRevision();
        for (EventFeed.EncodedEvent event : page.items()) {
            if (event.revision() > revision && wanted.test(event.owned())) {
                if (messages.length() >= BYTES_PER_WRITE) {
                    lastRevision = event.revision() - 1;
                    break;
                }
                messages.appendBuffer(event.message());
            }
        }
        revision = lastRevision;
        if (messages.length() > 0 || !response.headWritten()) {
            write(messages);
        } else {
            requestPage();
        }
    }

    private void onReadFailure(Throwable failure) {
        if (!(failure instanceof Refusal refusal)) {
            LOG.error("Cannot read the events after revision {}", revision, failure);
            end(ErrorCode.INTERNAL.because("see the server's log"));
        } else if (refusal.code() != ErrorCode.UNAVAILABLE || !response.headWritten()) {
            end(refusal);
        }
    }

    /**
     * With no messages it sends only the revision, so that a client whose filter matches little does not resume from
     * far back.
     */
    private void write(Buffer messages) {
        cancelPageRequest();
        if (!response.headWritten()) {
            response.setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
                    .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        }
        writing = true;
        stalledHeartbeats = 0;
        response.write(messages.length() > 0 ? messages : Buffer.buffer("id: " + revision + "\n\n"))
                .onComplete(written -> {
                    writing = false;
                    if (written.failed()) {
                        finished.tryComplete();
                    } else if (!finished.future().isComplete()) {
                        requestPage();
                    }
                });
    }
}
