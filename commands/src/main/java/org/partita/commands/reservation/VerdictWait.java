package org.partita.commands.reservation;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.LongPoll;
import org.partita.commands.command.Next;
import org.partita.core.api.Api;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.json.Json;

/** -I: waits for a new reservation to be confirmed or denied, through any outage and holding no thread. */
final class VerdictWait {
    private static final long LONGEST_POLL_SECONDS = 240;

    private final Call call;
    private final LongPoll poll;
    private final Instant deadline;
    private final boolean givesUp;
    private ReservationVerdict latest;

    private VerdictWait(Call call, ReservationVerdict first, long seconds) {
        this.call = call;
        poll = new LongPoll(call, first.id());
        latest = first;
        deadline = now().plusSeconds(Math.abs(seconds));
        givesUp = seconds < 0;
    }

    /** With negative seconds, it deletes a reservation that is still unconfirmed at the end. */
    static Next start(Call call, ReservationVerdict first, long seconds) {
        return new VerdictWait(call, first, seconds).next();
    }

    /** The state goes to stdout, and each scheduler's reason to stderr. */
    static Next print(Call call, String line, ReservationVerdict verdict) {
        call.out().line(line);
        verdict.reasons().forEach(reason -> call.complain(reason.text()));
        return Next.DONE;
    }

    private Next next() {
        boolean open = latest.state() == ReservationVerdict.State.UNCONFIRMED;
        if (open && now().isBefore(deadline)) {
            return ask();
        }
        if (open && givesUp) {
            call.server().json(Request.delete(path()));
            return print(call, latest.id() + " delete, wait period expired", latest);
        }
        return print(call, latest.id() + " " + latest.state(), latest);
    }

    private Next ask() {
        long seconds = Math.min(
                LONGEST_POLL_SECONDS,
                Duration.between(now(), deadline).plusMillis(999).toSeconds());
        return poll.ask(
                Request.get(path() + "/verdict")
                        .with("wait", Long.toString(seconds))
                        .withPatience(Duration.ofSeconds(seconds + 30)),
                this::read,
                this::next);
    }

    private Next read(JsonNode answer) {
        latest = Json.answer(answer, ReservationVerdict.class);
        return latest.state() == ReservationVerdict.State.UNCONFIRMED && now().isBefore(deadline)
                ? poll.pause(this::next)
                : next();
    }

    private String path() {
        return Request.member(Api.RESERVATIONS, latest.id());
    }

    private Instant now() {
        return call.invocation().clock().instant();
    }
}
