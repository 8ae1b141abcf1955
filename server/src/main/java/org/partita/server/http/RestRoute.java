package org.partita.server.http;

import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.WriteResponse;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.SpellingSuggester;

/**
 * The declaration of a REST route. Requests are validated against it, and the OpenAPI document is generated from it.
 *
 * @param name the operation's name in generated clients
 * @param path the path, with :name for each variable part
 * @param body the type of the request body, or absent if it takes none
 * @param status the HTTP status on success
 */
public record RestRoute(
        HttpMethod method,
        String name,
        String path,
        String summary,
        List<RestParameter<?>> parameters,
        @Nullable Class<?> body,
        int status,
        ResponseContent response) {
    public static RestRoute get(String name, String path, String summary) {
        return of(HttpMethod.GET, name, path, summary);
    }

    public static RestRoute post(String name, String path, String summary) {
        return of(HttpMethod.POST, name, path, summary);
    }

    /** By default a route takes no parameters or body, and returns 200 with an empty object. */
    public static RestRoute of(HttpMethod method, String name, String path, String summary) {
        return new RestRoute(
                method,
                name,
                path,
                summary,
                List.of(),
                null,
                200,
                new ResponseContent.Typed(WriteResponse.Empty.class));
    }

    public RestRoute with(RestParameter<?>... more) {
        return with(List.of(more));
    }

    public RestRoute with(List<RestParameter<?>> more) {
        return new RestRoute(
                method,
                name,
                path,
                summary,
                Stream.concat(parameters.stream(), more.stream()).toList(),
                body,
                status,
                response);
    }

    public RestRoute takes(Class<?> type) {
        return new RestRoute(method, name, path, summary, parameters, type, status, response);
    }

    public RestRoute returns(Class<?> type) {
        return returns(status, type);
    }

    public RestRoute returns(int success, Class<?> type) {
        return new RestRoute(method, name, path, summary, parameters, body, success, new ResponseContent.Typed(type));
    }

    public RestRoute returns(ResponseContent content) {
        return new RestRoute(method, name, path, summary, parameters, body, status, content);
    }

    /** Also refuses undeclared parameters, so that a mistyped filter is not silently ignored. */
    void validate(RoutingContext context) {
        List<String> known = parameters.stream()
                .filter(each -> !each.isHeader())
                .map(RestParameter::name)
                .toList();
        for (String given : context.queryParams().names()) {
            if (!known.contains(given)) {
                String hint = SpellingSuggester.didYouMean(given, known);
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

    <T> Optional<T> read(RestParameter<T> parameter, RoutingContext context) {
        requireDeclared(parameters.contains(parameter), parameter.name());
        return parameter.read(
                parameter.isHeader()
                        ? context.request().headers().getAll(parameter.name())
                        : context.queryParam(parameter.name()));
    }

    /** Stops a handler from doing something that the OpenAPI document does not declare. */
    void requireDeclared(boolean declared, Object what) {
        if (!declared) {
            throw new IllegalStateException(name + " does not declare " + what);
        }
    }
}
