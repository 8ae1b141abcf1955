package org.partita.commands.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.partita.core.json.Json;

/** The server, as one caller reaches it. Requests throw {@link Refusal} or {@link Unreachable}. */
public interface Client {
    /** The server's name, from pbs.conf. */
    String serverName();

    /** Whether pbs.conf names another server that can take over. */
    default boolean hasStandby() {
        return false;
    }

    /** Sends a request without holding a thread. Cancelling the result abandons the request. */
    CompletableFuture<Response> start(Request request);

    /** Sends a request and reads the whole answer. */
    default JsonNode json(Request request) {
        return await(start(request)).json();
    }

    default <T> T read(Request request, Class<T> type) {
        return Json.answer(json(request), type);
    }

    /** For an answer that may be large. The caller must close it. */
    default InputStream stream(Request request) {
        return await(start(request)).stream();
    }

    static Response await(CompletableFuture<Response> started) {
        try {
            return started.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
