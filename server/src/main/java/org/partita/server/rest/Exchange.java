package org.partita.server.rest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.Submission;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;
import org.partita.core.value.Flag;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.server.machine.Caller;

/** One authenticated request, and its answer. */
record Exchange(RoutingContext context, Caller caller) {
    static final String JSON = "application/json";

    private static final AttributeType<Long> WAIT_SECONDS = AttributeType.integer(0, 300);
    private static final Pattern KEY = Pattern.compile("\\p{Graph}{1,200}");

    /** Writes JSON. */
    interface Body {
        void write(JsonGenerator json) throws IOException;
    }

    <T> T body(Class<T> type) {
        Buffer bytes = context.body().buffer();
        try {
            T body = bytes == null ? null : Json.MAPPER.readValue(bytes.getBytes(), type);
            if (body == null) {
                throw ErrorCode.INVALID_REQUEST.because("the body must be a JSON object");
            }
            return body;
        } catch (UnrecognizedPropertyException e) {
            throw ErrorCode.INVALID_REQUEST.because("the body has an unknown field, " + e.getPropertyName());
        } catch (JsonMappingException e) {
            String path = e.getPath().stream()
                    .map(step -> step.getFieldName() == null ? Integer.toString(step.getIndex()) : step.getFieldName())
                    .collect(Collectors.joining("."));
            throw ErrorCode.INVALID_REQUEST.because(
                    path.isEmpty()
                            ? "the body must be one JSON object"
                            : "the body has a missing or wrong value at " + path);
        } catch (IOException e) {
            throw ErrorCode.INVALID_REQUEST.because("the body is not valid JSON");
        }
    }

    Submission submission(Server server) {
        Optional<String> defaults = server.settings().find(Server.DEFAULT_QSUB_ARGUMENTS);
        if (defaults.isPresent() && context.request().getHeader(Api.DEFAULTS_HEADER) != null) {
            throw ErrorCode.HAS_DEFAULTS.because(defaults.get());
        }
        return body(Submission.class);
    }

    /** Refuses any other query parameter, so that a mistyped filter is not taken for none. */
    void allowParameters(String... names) {
        for (String name : context.queryParams().names()) {
            if (!List.of(names).contains(name)) {
                throw ErrorCode.INVALID_REQUEST.because("unknown parameter " + name);
            }
        }
    }

    /** All values of a query parameter, which may be repeated or hold commas. */
    List<String> parameters(String name) {
        return context.queryParam(name).stream()
                .flatMap(text -> TextList.parse(text).items().stream())
                .toList();
    }

    Optional<String> parameter(String name) {
        return context.queryParam(name).stream()
                .findFirst()
                .map(text -> Text.parse(text).text());
    }

    boolean flag(String name) {
        return parameter(name).map(text -> Flag.parse(text).on()).orElse(false);
    }

    Optional<Long> waitSeconds() {
        return parameter("wait").map(WAIT_SECONDS.parser().andThen(WAIT_SECONDS.reader()));
    }

    /** The client's key, if it sent one, made unique among users. */
    @Nullable
    String idempotencyKey() {
        String key = context.request().getHeader(Api.IDEMPOTENCY_HEADER);
        if (key != null && !KEY.matcher(key).matches()) {
            throw ErrorCode.INVALID_REQUEST.because("an idempotency key is 1 to 200 visible ASCII characters");
        }
        return key == null ? null : caller.user() + " " + key;
    }

    String pathParameter(String name) {
        return Text.parse(requireNonNull(context.pathParam(name))).text();
    }

    Future<Void> answer(int status, Object value) {
        return answerWith(status, json -> json.writeObject(value));
    }

    Future<Void> answerWith(int status, Body body) {
        Buffer bytes = render(body);
        return context.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, JSON)
                .end(bytes);
    }

    static Buffer render(Body body) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.MAPPER.createGenerator(bytes)) {
            body.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Buffer.buffer(bytes.toByteArray());
    }
}
