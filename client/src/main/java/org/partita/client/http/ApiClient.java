package org.partita.client.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.partita.core.json.Json;

/** Sends REST requests to the server on behalf of one caller. Requests throw {@link Refusal} or {@link ServerUnreachableException}. */
public interface ApiClient {
    /** The server's name, from pbs.conf. */
    String serverName();

    /** Whether pbs.conf names another server that can take over. */
    default boolean hasStandby() {
        return false;
    }

    /** Sends a request without holding a thread. Cancelling the result abandons the request. */
    CompletableFuture<ApiResponse> sendAsync(ApiRequest request);

    /** Sends a request and reads the whole answer. */
    default JsonNode json(ApiRequest request) {
        return await(sendAsync(request)).json();
    }

    default <T> T read(ApiRequest request, Class<T> type) {
        return Json.readResponse(json(request), type);
    }

    /** Sends a request and streams a response that may be large. The caller must close the stream. */
    default InputStream stream(ApiRequest request) {
        return await(sendAsync(request)).stream();
    }

    static ApiResponse await(CompletableFuture<ApiResponse> started) {
        try {
            return started.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
