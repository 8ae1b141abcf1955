package org.partita.commands.reservation;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.ZonedDateTime;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.LongPoll;
import org.partita.commands.command.NextStep;
import org.partita.core.api.Api;
import org.partita.core.api.ReservationResponse;
import org.partita.core.json.Json;

/**
 * Implements pbs_rsub -I. It waits for a new reservation to be confirmed or denied, through any outage and without
 * occupying a thread.
 */
final class ReservationConfirmationPoller {
    private static final long MAX_POLL_SECONDS = 240;

    private final CommandContext context;
    private final LongPoll poll;
    private final ZonedDateTime deadline;
    private final boolean deletesOnTimeout;
    private ReservationResponse latest;

    private ReservationConfirmationPoller(CommandContext context, ReservationResponse first, long seconds) {
        this.context = context;
        poll = new LongPoll(context, first.id());
        latest = first;
        deadline = context.now().plusSeconds(Math.abs(seconds));
        deletesOnTimeout = seconds < 0;
    }

    /** If the number of seconds is negative, a reservation that is still unconfirmed at the timeout is deleted. */
    static NextStep start(CommandContext context, ReservationResponse first, long seconds) {
        return new ReservationConfirmationPoller(context, first, seconds).next();
    }

    /** The state goes to stdout, and each scheduler's reason to stderr. */
    static NextStep print(CommandContext context, String line, ReservationResponse response) {
        context.out().line(line);
        response.reasons().forEach(reason -> context.printError(reason.text()));
        return NextStep.DONE;
    }

    private NextStep next() {
        boolean open = latest.state() == ReservationResponse.State.UNCONFIRMED;
        if (open && context.now().isBefore(deadline)) {
            return pollState();
        }
        if (open && deletesOnTimeout) {
            context.server().json(ApiRequest.delete(path()));
            return print(context, latest.id() + " delete, wait period expired", latest);
        }
        return print(context, latest.id() + " " + latest.state(), latest);
    }

    private NextStep pollState() {
        long seconds = Math.min(
                MAX_POLL_SECONDS,
                Duration.between(context.now(), deadline).plusMillis(999).toSeconds());
        return poll.send(
                ApiRequest.get(path() + "/verdict")
                        .withQuery("wait", Long.toString(seconds))
                        .withTimeout(Duration.ofSeconds(seconds + 30)),
                this::onResponse,
                this::next);
    }

    private NextStep onResponse(JsonNode answer) {
        latest = Json.readResponse(answer, ReservationResponse.class);
        return latest.state() == ReservationResponse.State.UNCONFIRMED
                        && context.now().isBefore(deadline)
                ? poll.pause(this::next)
                : next();
    }

    private String path() {
        return ApiRequest.memberPath(Api.RESERVATIONS, latest.id());
    }
}
