package org.partita.commands.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Problem;
import org.partita.core.json.Json;

/**
 * The server's answer. Its body arrives as fast as it is read, and a read throws {@link Unreachable} if the server
 * goes away.
 *
 * @param retryAfter when to send the request again, if the server was too busy for it
 */
public record Response(
        int status, InputStream body, @Nullable Duration retryAfter) {
    public Response(int status, InputStream body) {
        this(status, body, null);
    }

    void discard() {
        try {
            body.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The body, which the caller must close. A problem is thrown as its {@link Refusal}. */
    public InputStream stream() {
        if (status / 100 == 2) {
            return body;
        }
        try (body) {
            throw Json.ANSWERS.readValue(body, Problem.class).refusal();
        } catch (IOException e) {
            throw new Unreachable("The answer, with HTTP status " + status + ", is not from a Partita server");
        }
    }

    public JsonNode json() {
        try (InputStream in = stream()) {
            return Json.MAPPER.readTree(in);
        } catch (IOException e) {
            throw new Unreachable("The answer is not from a Partita server");
        }
    }
}
