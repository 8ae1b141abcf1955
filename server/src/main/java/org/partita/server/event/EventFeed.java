package org.partita.server.event;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.partita.core.api.ClusterEvent;
import org.partita.core.json.Json;
import org.partita.server.event.EventLogReader.OwnedEvent;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.WriterObserver;

/**
 * Serves the event table to subscribers a page at a time. Nothing is buffered for a subscriber: it is only a revision,
 * and gets nothing until it asks. One query runs at a time, and serves every subscriber whose revision falls within its
 * page.
 */
public final class EventFeed implements WriterObserver {
    private static final long BATCH_DELAY_MILLIS = 25;

    /** Reads the events after one revision, up to another. */
    public interface PageSource {
        Future<EventLogReader.Page> read(long after, long upTo);
    }

    /** An event, with its encoding as a server-sent event. */
    record EncodedEvent(OwnedEvent owned, Buffer message) {
        static EncodedEvent of(OwnedEvent owned) {
            ClusterEvent event = owned.event();
            String message = "id: " + event.revision() + "\ndata: " + Json.text(event) + "\n\n";
            return new EncodedEvent(owned, Buffer.buffer(message));
        }

        long revision() {
            return owned.event().revision();
        }
    }

    /** A page of events. It is shared, so it may begin before the revision that a subscriber asked for. */
    record Page(List<EncodedEvent> items, long lastRevision) {}

    private final Vertx vertx;
    private final PageSource source;
    private final LongSupplier latestRevision;
    /** The revision after which each subscriber wants events, in the order of their requests. */
    private final Map<Promise<Page>, Long> waiting = new LinkedHashMap<>();

    private boolean reading;
    private boolean batching;

    public EventFeed(Vertx vertx, PageSource source, LongSupplier latestRevision) {
        this.vertx = vertx;
        this.source = source;
        this.latestRevision = latestRevision;
    }

    long latestRevision() {
        return latestRevision.getAsLong();
    }

    /** Completes the promise once there are events after the revision. */
    void requestPage(long after, Promise<Page> promise) {
        waiting.put(promise, after);
        if (after < latestRevision()) {
            serveWaiting();
        }
    }

    void cancel(Promise<Page> promise) {
        waiting.remove(promise);
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        serveWaiting();
    }

    @Override
    public void onReloaded() {
        serveWaiting();
    }

    private void serveWaiting() {
        if (reading) {
            return;
        }
        long upTo = latestRevision();
        waiting.values().stream()
                .filter(after -> after < upTo - (batching ? EventLogReader.PAGE_SIZE : 0))
                .findFirst()
                .ifPresent(from -> readPage(from, upTo));
    }

    private void readPage(long from, long upTo) {
        reading = true;
        source.read(from, upTo)
                .map(page ->
                        new Page(page.events().stream().map(EncodedEvent::of).toList(), page.lastRevision()))
                .onComplete(result -> {
                    long reach = result.succeeded() ? result.result().lastRevision() : from + 1;
                    List<Promise<Page>> served = waiting.entrySet().stream()
                            .filter(each -> each.getValue() >= from && each.getValue() < reach)
                            .map(Map.Entry::getKey)
                            .toList();
                    served.forEach(waiting::remove);
                    served.forEach(promise -> promise.handle(result));
                    reading = false;
                    startBatchDelay();
                    serveWaiting();
                });
    }

    /**
     * Subscribers that are less than a page behind wait briefly, or each would cost a socket write for every commit.
     */
    private void startBatchDelay() {
        if (!batching) {
            batching = true;
            vertx.setTimer(BATCH_DELAY_MILLIS, id -> {
                batching = false;
                serveWaiting();
            });
        }
    }
}
