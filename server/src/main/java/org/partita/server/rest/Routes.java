package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.function.Function;
import org.partita.core.error.Limit;
import org.partita.server.machine.Caller;
import org.partita.server.writer.Writer;

/** Adds routes that need a caller. */
final class Routes {
    private static final String CALLER = "caller";

    private final Router router;
    private final Authenticator authenticator;
    private final Writer writer;
    private final BodyHandler bodies = BodyHandler.create(false).setBodyLimit(Limit.REQUEST_BYTES.most());

    Routes(Router router, Authenticator authenticator, Writer writer) {
        this.writer = writer;
        this.router = router;
        this.authenticator = authenticator;
    }

    void add(HttpMethod method, String path, Function<Exchange, Future<Void>> handler) {
        // Two routes, since Vert.x wants a body handler first on its own, and no body is read for a stranger.
        router.route(method, path).handler(this::authenticate);
        router.route(method, path)
                .handler(bodies)
                .handler(context -> handler.apply(new Exchange(context, context.get(CALLER)))
                        .onFailure(context::fail));
    }

    private void authenticate(RoutingContext context) {
        HttpServerRequest request = context.request();
        // Every body is JSON. curl -d calls it a form, which Vert.x would then try to decode.
        request.headers().remove(HttpHeaders.CONTENT_TYPE);
        Future<Caller> caller = authenticator.caller(request).map(this::admitted);
        if (!caller.isComplete()) {
            request.pause();
        }
        caller.onComplete(known -> context.put(CALLER, known).next(), failure -> {
            request.resume();
            context.fail(failure);
        });
    }

    private Caller admitted(Caller caller) {
        writer.site().admit(writer.view().server(), caller);
        return caller;
    }
}
