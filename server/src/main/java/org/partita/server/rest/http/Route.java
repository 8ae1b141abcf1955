package org.partita.server.rest.http;

import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Receipt;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Spelling;

/**
 * The one declaration of a route. Requests are checked against it, and the OpenAPI document is made from it.
 *
 * @param name what generated clients call it
 * @param path with :name for each part that varies
 * @param body absent if it takes none
 * @param status that of success
 */
public record Route(
        HttpMethod method,
        String name,
        String path,
        String summary,
        List<Parameter<?>> parameters,
        @Nullable Class<?> body,
        int status,
        Content answer) {
    public static Route get(String name, String path, String summary) {
        return of(HttpMethod.GET, name, path, summary);
    }

    public static Route post(String name, String path, String summary) {
        return of(HttpMethod.POST, name, path, summary);
    }

    /** Until it says otherwise, it takes nothing and answers 200 with an empty object. */
    public static Route of(HttpMethod method, String name, String path, String summary) {
        return new Route(method, name, path, summary, List.of(), null, 200, new Content.Typed(Receipt.Empty.class));
    }

    public Route with(Parameter<?>... more) {
        return with(List.of(more));
    }

    public Route with(List<Parameter<?>> more) {
        return new Route(
                method,
                name,
                path,
                summary,
                Stream.concat(parameters.stream(), more.stream()).toList(),
                body,
                status,
                answer);
    }

    public Route takes(Class<?> type) {
        return new Route(method, name, path, summary, parameters, type, status, answer);
    }

    public Route answers(Class<?> type) {
        return answers(status, type);
    }

    public Route answers(int success, Class<?> type) {
        return new Route(method, name, path, summary, parameters, body, success, new Content.Typed(type));
    }

    public Route answers(Content content) {
        return new Route(method, name, path, summary, parameters, body, status, content);
    }

    /** Refuses any other parameter too, so that a mistyped filter is not taken for none. */
    void check(RoutingContext context) {
        List<String> known = parameters.stream()
                .filter(each -> !each.isHeader())
                .map(Parameter::name)
                .toList();
        for (String given : context.queryParams().names()) {
            if (!known.contains(given)) {
                String hint = Spelling.hint(given, known);
                throw ErrorCode.INVALID_REQUEST.because(
                        "unknown parameter " + given + (hint == null ? "" : ": " + hint));
            }
        }

        if (body == null
                && !context.body().isEmpty()
                && !context.body().asString().matches("\\s*+(\\{\\s*+}|null)?\\s*+")) {
            throw ErrorCode.INVALID_REQUEST.because("this route takes no body");
        }
        parameters.forEach(parameter -> read(parameter, context));
    }

    <T> Optional<T> read(Parameter<T> parameter, RoutingContext context) {
        require(parameters.contains(parameter), parameter.name());
        return parameter.read(
                parameter.isHeader()
                        ? context.request().headers().getAll(parameter.name())
                        : context.queryParam(parameter.name()));
    }

    /** Keeps a handler from doing what the document does not say. */
    void require(boolean declared, Object what) {
        if (!declared) {
            throw new IllegalStateException(name + " does not declare " + what);
        }
    }
}
