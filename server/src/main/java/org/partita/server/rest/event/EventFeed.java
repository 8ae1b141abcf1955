package org.partita.server.rest.event;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.partita.core.json.Json;
import org.partita.server.store.EventLog;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;

/**
 * Hands out the event table a page at a time. A reader is only a revision: nothing is kept for it, and it gets nothing until it asks.
 * One query runs at a time, and serves all who wait within its page.
 */
public final class EventFeed implements Observer {
    private static final long REST_MILLIS = 25;

    /** Reads what follows one revision, up to another. */
    public interface Source {
        Future<EventLog.Page> read(long after, long upTo);
    }

    /** An event, with its form on the wire. */
    record Item(EventLog.Logged logged, Buffer message) {
        static Item of(EventLog.Logged logged) {
            return new Item(
                    logged,
                    Buffer.buffer(
                            "id: " + logged.event().revision() + "\ndata: " + Json.text(logged.event()) + "\n\n"));
        }

        long revision() {
            return logged.event().revision();
        }
    }

    /** It may begin before the revision that was asked for. */
    record Page(List<Item> items, long reach) {}

    private final Vertx vertx;
    private final Source source;
    private final LongSupplier latest;
    /** The revision after which each waits, in the order of their asking. */
    private final Map<Promise<Page>, Long> waiting = new LinkedHashMap<>();

    private boolean reading;
    private boolean resting;

    public EventFeed(Vertx vertx, Source source, LongSupplier latest) {
        this.vertx = vertx;
        this.source = source;
        this.latest = latest;
    }

    long latest() {
        return latest.getAsLong();
    }

    /** Keeps the promise once there is something after the revision. */
    void ask(long after, Promise<Page> promise) {
        waiting.put(promise, after);
        if (after < latest()) {
            read();
        }
    }

    void cancel(Promise<Page> promise) {
        waiting.remove(promise);
    }

    @Override
    public void committed(List<Committed> changes) {
        read();
    }

    @Override
    public void reloaded() {
        read();
    }

    private void read() {
        if (reading) {
            return;
        }
        long upTo = latest();
        waiting.values().stream()
                .filter(after -> after < upTo - (resting ? EventLog.ROWS_A_PAGE : 0))
                .findFirst()
                .ifPresent(from -> {
                    reading = true;
                    source.read(from, upTo)
                            .map(page -> new Page(
                                    page.events().stream().map(Item::of).toList(), page.reach()))
                            .onComplete(result -> {
                                long reach =
                                        result.succeeded() ? result.result().reach() : from + 1;
                                List<Promise<Page>> served = waiting.entrySet().stream()
                                        .filter(each -> each.getValue() >= from && each.getValue() < reach)
                                        .map(Map.Entry::getKey)
                                        .toList();
                                served.forEach(waiting::remove);
                                served.forEach(promise -> promise.handle(result));
                                reading = false;
                                rest();
                                read();
                            });
                });
    }

    /** Those who are less than a page behind wait a moment, or each would cost a write for every commit. */
    private void rest() {
        if (!resting) {
            resting = true;
            vertx.setTimer(REST_MILLIS, id -> {
                resting = false;
                read();
            });
        }
    }
}
