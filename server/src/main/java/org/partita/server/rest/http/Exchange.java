package org.partita.server.rest.http;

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
import org.partita.core.api.Submission;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;
import org.partita.core.value.Text;
import org.partita.server.machine.Caller;

/** One authenticated request, and its answer. */
public record Exchange(Route route, RoutingContext context, Caller caller) {
    public static final String JSON = "application/json";

    /** Writes JSON. */
    public interface Body {
        void write(JsonGenerator json) throws IOException;
    }

    public <T> T body(Class<T> type) {
        route.require(type.equals(route.body()), type);
        return Bodies.read(
                Objects.requireNonNullElse(context.body().buffer(), Buffer.buffer())
                        .getBytes(),
                type);
    }

    public Submission submission(Server server) {
        Optional<String> defaults = server.settings().find(Server.DEFAULT_QSUB_ARGUMENTS);
        if (defaults.isPresent() && context.request().getHeader(Api.DEFAULTS_HEADER) != null) {
            throw ErrorCode.HAS_DEFAULTS.because(defaults.get());
        }
        return body(Submission.class);
    }

    public <T> Optional<T> find(Parameter<T> parameter) {
        return route.read(parameter, context);
    }

    public List<String> all(Parameter<List<String>> parameter) {
        return find(parameter).orElse(List.of());
    }

    public boolean flag(Parameter<Boolean> parameter) {
        return find(parameter).orElse(false);
    }

    /** The client's key, if it sent one, made unique among users. */
    public @Nullable String idempotencyKey() {
        return find(Parameter.IDEMPOTENCY_KEY)
                .map(key -> caller.user() + " " + key)
                .orElse(null);
    }

    public String pathParameter(String name) {
        return Text.parse(requireNonNull(context.pathParam(name))).text();
    }

    /** Call it before a wait that may be long, and before anything is changed: it refuses a user who has too many open. */
    public void beginWait() {
        Intake.passageOf(context).beginWait();
    }

    /** Does one slice of a long answer when it is this user's turn. */
    public <T> Future<T> inTurn(Supplier<Future<T>> slice) {
        return Intake.passageOf(context).inTurn(slice);
    }

    public Future<Void> answer(Object value) {
        route.require(
                route.answer() instanceof Content.Typed typed && typed.type().isInstance(value), value.getClass());
        return answerWith(json -> json.writeObject(value));
    }

    public Future<Void> answerWith(Body body) {
        return send(context, route.status(), body);
    }

    /** For a route that has no caller. */
    public static Future<Void> send(RoutingContext context, int status, Body body) {
        Buffer bytes = render(body);
        return context.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, JSON)
                .end(bytes);
    }

    public static Buffer render(Body body) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
            body.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Buffer.buffer(bytes.toByteArray());
    }
}
