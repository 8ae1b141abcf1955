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
import org.partita.core.wire.FromSched;
import org.partita.core.wire.Question;
import org.partita.core.wire.ToSched;

/**
 * Asks schedulers questions. Each is sent one at a time, so that it can run a pass between any two, and a question that
 * runs out of time in line costs it nothing. Different schedulers answer side by side.
 */
public final class SchedQuestions {
    static final int MOST_WAITING = 256;

    private record Pending(long id, Question question, Alarms.Alarm deadline, Promise<Heard> heard) {}

    /** One connected scheduler. */
    private static final class Desk {
        final Consumer<ToSched> sched;
        final Map<Long, Pending> waiting = new LinkedHashMap<>();

        /** Stays until it is answered, even past its deadline: the scheduler is busy with it. */
        @Nullable
        Pending sent;

        Desk(Consumer<ToSched> sched) {
            this.sched = sched;
        }
    }

    private final Alarms alarms;
    private final Map<String, Desk> desks = new HashMap<>();
    private long lastId;

    public SchedQuestions(Alarms alarms) {
        this.alarms = alarms;
    }

    /** The future never fails, and is complete within the patience. */
    public Future<Heard> ask(String sched, Question question, Duration patience) {
        Desk desk = desks.get(sched);
        if (desk == null) {
            return Future.succeededFuture(Heard.Silence.DOWN);
        }
        if (desk.waiting.size() >= MOST_WAITING) {
            return Future.succeededFuture(Heard.Silence.SWAMPED);
        }
        long id = ++lastId;
        Promise<Heard> heard = Promise.promise();
        Alarms.Alarm deadline = alarms.set(patience, () -> {
            desk.waiting.remove(id);
            heard.tryComplete(Heard.Silence.TOO_SLOW);
        });
        desk.waiting.put(id, new Pending(id, question, deadline, heard));
        sendNext(desk);
        return heard.future();
    }

    /** Why asking now would be no use: it is down, or has yet to answer a question whose time is up. */
    public Optional<Heard.Silence> hindrance(String sched) {
        Desk desk = desks.get(sched);
        if (desk == null) {
            return Optional.of(Heard.Silence.DOWN);
        }
        return Optional.ofNullable(desk.sent)
                .filter(asked -> asked.heard().future().isComplete())
                .map(overdue -> Heard.Silence.TOO_SLOW);
    }

    void connected(String sched, Consumer<ToSched> link) {
        desks.put(sched, new Desk(link));
    }

    void answered(String sched, FromSched.Answer answer) {
        Desk desk = desks.get(sched);
        if (desk != null && desk.sent != null && desk.sent.id() == answer.id()) {
            Pending asked = desk.sent;
            desk.sent = null;
            sendNext(desk);
            finish(asked, new Heard.Replied(answer.reply()));
        }
    }

    void lost(String sched) {
        Desk desk = desks.remove(sched);
        if (desk != null) {
            Stream.concat(Stream.ofNullable(desk.sent), desk.waiting.values().stream())
                    .toList()
                    .forEach(pending -> finish(pending, Heard.Silence.DOWN));
        }
    }

    private static void sendNext(Desk desk) {
        if (desk.sent == null && !desk.waiting.isEmpty()) {
            Pending next = desk.waiting.values().iterator().next();
            desk.waiting.remove(next.id());
            desk.sent = next;
            desk.sched.accept(new ToSched.Ask(
                    next.id(), next.question(), next.deadline().left().toMillis()));
        }
    }

    private static void finish(Pending pending, Heard heard) {
        pending.deadline().cancel();
        pending.heard().tryComplete(heard);
    }
}
