package org.partita.server.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.SubmitRequest;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;
import org.partita.core.value.Text;
import org.partita.server.state.AuthenticatedCaller;

/** One authenticated request and its response. */
public record RestExchange(RestRoute route, RoutingContext context, AuthenticatedCaller caller) {
    public static final String JSON = "application/json";

    /** Writes JSON. */
    public interface JsonBodyWriter {
        void write(JsonGenerator json) throws IOException;
    }

    public <T> T body(Class<T> type) {
        route.requireDeclared(type.equals(route.body()), type);
        return RequestBodyParser.read(
                Objects.requireNonNullElse(context.body().buffer(), Buffer.buffer())
                        .getBytes(),
                type);
    }

    public SubmitRequest submission(Server server) {
        Optional<String> defaults = server.settings().find(Server.DEFAULT_QSUB_ARGUMENTS);
        if (defaults.isPresent() && context.request().getHeader(Api.DEFAULTS_HEADER) != null) {
            throw ErrorCode.HAS_DEFAULTS.because(defaults.get());
        }
        return body(SubmitRequest.class);
    }

    public <T> Optional<T> find(RestParameter<T> parameter) {
        return route.read(parameter, context);
    }

    public List<String> all(RestParameter<List<String>> parameter) {
        return find(parameter).orElse(List.of());
    }

    public boolean flag(RestParameter<Boolean> parameter) {
        return find(parameter).orElse(false);
    }

    /**
     * Returns the client's idempotency key, prefixed with the user's name so that it is unique among users, or null if
     * none was sent.
     */
    public @Nullable String idempotencyKey() {
        return find(RestParameter.IDEMPOTENCY_KEY)
                .map(key -> caller.user() + " " + key)
                .orElse(null);
    }

    public String pathParameter(String name) {
        return Text.parse(requireNonNull(context.pathParam(name))).text();
    }

    /**
     * Call this before a wait that may be long, and before changing anything: it refuses a user who has too many long
     * polls open.
     */
    public void beginLongPoll() {
        HttpThrottling.ticketOf(context).beginLongPoll();
    }

    /** Runs one slice of a long response when the throttle gives this user a turn. */
    public <T> Future<T> inTurn(Supplier<Future<T>> slice) {
        return HttpThrottling.ticketOf(context).inTurn(slice);
    }

    public Future<Void> respond(Object value) {
        route.requireDeclared(
                route.response() instanceof ResponseContent.Typed typed
                        && typed.type().isInstance(value),
                value.getClass());
        return respondWith(json -> json.writeObject(value));
    }

    public Future<Void> respondWith(JsonBodyWriter jsonBodyWriter) {
        return send(context, route.status(), jsonBodyWriter);
    }

    /** Sends a response for a route that has no authenticated caller. */
    public static Future<Void> send(RoutingContext context, int status, JsonBodyWriter jsonBodyWriter) {
        Buffer bytes = render(jsonBodyWriter);
        return context.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, JSON)
                .end(bytes);
    }

    public static Buffer render(JsonBodyWriter jsonBodyWriter) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
            jsonBodyWriter.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Buffer.buffer(bytes.toByteArray());
    }
}
