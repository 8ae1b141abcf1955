package org.partita.client.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ProblemDetails;
import org.partita.core.json.Json;

/**
 * The server's response. Its body arrives as fast as it is read, and a read throws {@link ServerUnreachableException} if the server is
 * lost.
 *
 * @param retryAfter how long to wait before a retry, if the server rate-limited the request
 */
public record ApiResponse(
        int status, InputStream body, @Nullable Duration retryAfter) {
    public ApiResponse(int status, InputStream body) {
        this(status, body, null);
    }

    void discard() {
        Uncheck.run(body::close);
    }

    /** Returns the body, which the caller must close. An error response is thrown as a {@link Refusal}. */
    public InputStream stream() {
        if (status / 100 == 2) {
            return body;
        }
        try (body) {
            throw Json.RESPONSE_READER.readValue(body, ProblemDetails.class).toRefusal();
        } catch (IOException e) {
            throw new ServerUnreachableException(
                    "The answer, with HTTP status " + status + ", is not from a Partita server");
        }
    }

    public JsonNode json() {
        try (InputStream in = stream()) {
            return Json.MAPPER.readTree(in);
        } catch (IOException e) {
            throw new ServerUnreachableException("The answer is not from a Partita server");
        }
    }
}
