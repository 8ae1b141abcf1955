package org.partita.commands.command;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ApiResponse;
import org.partita.client.http.ServerUnreachableException;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/**
 * Sends a request that the server answers only when something has happened. It occupies no thread while it waits, and
 * retries through server outages.
 *
 * @param subject the id to name in a refusal that does not name one itself
 * @param after releases the thread as {@link NextStep#after} does; a command that can be interrupted while it waits passes
 *     its own function
 */
public record LongPoll(
        CommandContext context,
        @Nullable String subject,
        BiFunction<CompletableFuture<?>, Supplier<NextStep>, NextStep> after) {
    private static final Duration RETRY_DELAY = Duration.ofMillis(500);

    public LongPoll(CommandContext context, @Nullable String subject) {
        this(context, subject, NextStep::after);
    }

    /** Passes the response to the handler. If the server is unavailable, it pauses and then runs the retry step. */
    public NextStep send(ApiRequest request, Function<JsonNode, NextStep> onResponse, Supplier<NextStep> retry) {
        CompletableFuture<ApiResponse> answer = context.server().sendAsync(request);
        return after.apply(answer, () -> read(answer).map(onResponse).orElseGet(() -> pause(retry)));
    }

    public NextStep pause(Supplier<NextStep> step) {
        return after.apply(context.invocation().delay(RETRY_DELAY), step);
    }

    private Optional<JsonNode> read(CompletableFuture<ApiResponse> answer) {
        try {
            return Optional.of(ApiClient.await(answer).json());
        } catch (ServerUnreachableException outage) {
            return Optional.empty();
        } catch (Refusal refusal) {
            if (refusal.code() == ErrorCode.UNAVAILABLE) {
                return Optional.empty();
            }
            throw subject == null ? refusal : refusal.about(subject);
        }
    }
}
