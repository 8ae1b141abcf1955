package org.partita.server.link;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.timer.Timers;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.ToSched;

/**
 * Sends questions to schedulers, each with a timeout. A scheduler gets one question at a time, so that it can run a
 * pass between any two, and a question that times out in the queue costs it nothing. Different schedulers answer in
 * parallel.
 */
public final class SchedulerRequests {
    static final int MAX_WAITING = 256;

    private record Pending(
            long id, SchedulerQuestion question, Timers.TimerHandle deadline, Promise<SchedulerResponse> response) {}

    /** The questions for one connected scheduler. */
    private static final class RequestQueue {
        final Consumer<ToSched> link;
        final Map<Long, Pending> waiting = new LinkedHashMap<>();

        /** Stays set until the answer arrives, even after its timeout, because the scheduler is still busy with it. */
        @Nullable
        Pending inFlight;

        RequestQueue(Consumer<ToSched> link) {
            this.link = link;
        }
    }

    private final Timers timers;
    private final Map<String, RequestQueue> queues = new HashMap<>();
    private long lastId;

    public SchedulerRequests(Timers timers) {
        this.timers = timers;
    }

    /** The future never fails, and completes within the timeout. */
    public Future<SchedulerResponse> ask(String sched, SchedulerQuestion question, Duration timeout) {
        RequestQueue queue = queues.get(sched);
        if (queue == null) {
            return Future.succeededFuture(SchedulerResponse.NoReply.DOWN);
        }
        if (queue.waiting.size() >= MAX_WAITING) {
            return Future.succeededFuture(SchedulerResponse.NoReply.OVERLOADED);
        }
        long id = ++lastId;
        Promise<SchedulerResponse> response = Promise.promise();
        Timers.TimerHandle deadline = timers.schedule(timeout, () -> {
            queue.waiting.remove(id);
            response.tryComplete(SchedulerResponse.NoReply.TIMED_OUT);
        });
        queue.waiting.put(id, new Pending(id, question, deadline, response));
        sendNext(queue);
        return response.future();
    }

    /**
     * Returns why a question would be useless now: the scheduler is down, or is still busy with a question that has
     * timed out.
     */
    public Optional<SchedulerResponse.NoReply> whyUnavailable(String sched) {
        RequestQueue queue = queues.get(sched);
        if (queue == null) {
            return Optional.of(SchedulerResponse.NoReply.DOWN);
        }
        return Optional.ofNullable(queue.inFlight)
                .filter(asked -> asked.response().future().isComplete())
                .map(overdue -> SchedulerResponse.NoReply.TIMED_OUT);
    }

    void onConnected(String sched, Consumer<ToSched> link) {
        queues.put(sched, new RequestQueue(link));
    }

    void onAnswer(String sched, FromSched.Answer answer) {
        RequestQueue queue = queues.get(sched);
        if (queue != null && queue.inFlight != null && queue.inFlight.id() == answer.id()) {
            Pending asked = queue.inFlight;
            queue.inFlight = null;
            sendNext(queue);
            finish(asked, new SchedulerResponse.Replied(answer.reply()));
        }
    }

    void onDisconnected(String sched) {
        RequestQueue queue = queues.remove(sched);
        if (queue != null) {
            Stream.concat(Stream.ofNullable(queue.inFlight), queue.waiting.values().stream())
                    .toList()
                    .forEach(pending -> finish(pending, SchedulerResponse.NoReply.DOWN));
        }
    }

    private static void sendNext(RequestQueue queue) {
        if (queue.inFlight == null && !queue.waiting.isEmpty()) {
            Pending next = queue.waiting.values().iterator().next();
            queue.waiting.remove(next.id());
            queue.inFlight = next;
            queue.link.accept(new ToSched.Ask(
                    next.id(), next.question(), next.deadline().remaining().toMillis()));
        }
    }

    private static void finish(Pending pending, SchedulerResponse response) {
        pending.deadline().cancel();
        pending.response().tryComplete(response);
    }
}
