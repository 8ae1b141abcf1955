package org.partita.commands.command;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.client.Response;
import org.partita.commands.client.Unreachable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/**
 * Asks what the server answers only when something has happened. It holds no thread, and outlasts the server's outages.
 *
 * @param subject what a refusal is about, unless it says so itself
 * @param after gives the thread up as {@link Next#after} does, for a command that can be interrupted meanwhile
 */
public record LongPoll(
        Call call, @Nullable String subject, BiFunction<CompletableFuture<?>, Supplier<Next>, Next> after) {
    private static final Duration PAUSE = Duration.ofMillis(500);

    public LongPoll(Call call, @Nullable String subject) {
        this(call, subject, Next::after);
    }

    /** If the server is away, it pauses and then takes the last step. */
    public Next ask(Request request, Function<JsonNode, Next> answered, Supplier<Next> again) {
        CompletableFuture<Response> answer = call.server().start(request);
        return after.apply(answer, () -> read(answer).map(answered).orElseGet(() -> pause(again)));
    }

    public Next pause(Supplier<Next> step) {
        return after.apply(call.invocation().delay(PAUSE), step);
    }

    private Optional<JsonNode> read(CompletableFuture<Response> answer) {
        try {
            return Optional.of(Client.await(answer).json());
        } catch (Unreachable outage) {
            return Optional.empty();
        } catch (Refusal refusal) {
            if (refusal.code() == ErrorCode.UNAVAILABLE) {
                return Optional.empty();
            }
            throw subject == null ? refusal : refusal.about(subject);
        }
    }
}
