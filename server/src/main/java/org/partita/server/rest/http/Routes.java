package org.partita.server.rest.http;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.partita.core.api.Api;
import org.partita.core.attribute.Attribute;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.server.machine.Caller;
import org.partita.server.rest.throttle.Throttle;
import org.partita.server.writer.Writer;

/** Collects the routes, and makes the router. */
public final class Routes {
    private static final String CALLER = "caller";
    private static final String ADMISSION = "admission";
    private static final String ROUTE = "route";

    /** A route, and whether it answers without a credential. */
    public record Served(Route route, boolean isOpen, Function<RoutingContext, Future<Void>> handler) {}

    private final Authenticator authenticator;
    private final Writer writer;
    private final List<Served> served = new ArrayList<>();
    private final Map<String, Handler<RoutingContext>> undeclared = new LinkedHashMap<>();
    private final Map<Route, Attribute<Boolean>> openedBy = new HashMap<>();

    public Routes(Authenticator authenticator, Writer writer) {
        this.writer = writer;
        this.authenticator = authenticator;
    }

    public void add(Route route, Function<Exchange, Future<Void>> handler) {
        served.add(
                new Served(route, false, context -> handler.apply(new Exchange(route, context, context.get(CALLER)))));
    }

    /** Adds one that anyone may use. */
    public void addOpen(Route route, Handler<RoutingContext> handler) {
        served.add(new Served(route, true, untilAnswered(handler)));
    }

    /** Adds one that needs a credential unless a site has opened it. Its answer is the same for everyone. */
    public void addOpenIf(Attribute<Boolean> opened, Route route, Handler<RoutingContext> handler) {
        served.add(new Served(route, false, untilAnswered(handler)));
        openedBy.put(route, opened);
    }

    /** Adds a GET that is no part of the API: a daemon's WebSocket, or a file of the dashboard. */
    public void addUndeclared(String path, Handler<RoutingContext> handler) {
        undeclared.put(path, handler);
    }

    public List<Served> all() {
        return List.copyOf(served);
    }

    public Router router(Vertx vertx) {
        Router router = Router.router(vertx);
        Throttle throttle = Intake.throttle(vertx);
        undeclared.forEach((path, handler) -> router.get(path).handler(handler));
        Map<String, List<Served>> byPath = served.stream()
                // /jobs/delete must come before /jobs/:id.
                .sorted(Comparator.comparing(each -> each.route().path().contains(":")))
                .collect(Collectors.groupingBy(each -> each.route().path(), LinkedHashMap::new, Collectors.toList()));
        BodyHandler bodies = BodyHandler.create(false).setBodyLimit(Limit.REQUEST_BYTES.most());
        byPath.forEach((path, choices) -> {
            // Two routes, since Vert.x wants a body handler first on its own, and no body is read for a stranger.
            router.route(path).handler(context -> admit(throttle, context, choose(context, choices)));
            router.route(path)
                    .handler(bodies)
                    .handler(context -> serve(context, context.get(ROUTE), context.get(ADMISSION))
                            .onFailure(context::fail));
        });
        Failures.install(router);
        return router;
    }

    private static Served choose(RoutingContext context, List<Served> choices) {
        HttpMethod method = context.request().method();
        return choices.stream()
                .filter(each -> each.route().method().equals(method))
                .findFirst()
                .orElseThrow(() -> {
                    String allowed = choices.stream()
                            .map(each -> each.route().method().name())
                            .collect(Collectors.joining(", "));
                    context.response().putHeader(HttpHeaders.ALLOW, allowed);
                    return ErrorCode.WRONG_METHOD.about(method.name()).because("this path takes " + allowed);
                });
    }

    private void admit(Throttle throttle, RoutingContext context, Served chosen) {
        HttpServerRequest request = context.request();
        Attribute<Boolean> opened = openedBy.get(chosen.route());
        if (chosen.isOpen()
                || (opened != null && writer.view().server().settings().get(opened))) {
            // Clients take a late answer about its health to mean that the server is frozen.
            if (chosen.route().path().equals(Api.HEALTH)) {
                chosen.route().check(context);
                chosen.handler().apply(context).onFailure(context::fail);
            } else {
                Intake.open(throttle, context, Intake.ANONYMOUS)
                        .makeRoom(Intake.headBytes(request))
                        .compose(made -> serve(context, chosen, Future.succeededFuture()))
                        .onFailure(context::fail);
            }
            return;
        }
        // Every body is JSON. curl -d calls it a form, which Vert.x would then try to decode.
        request.headers().remove(HttpHeaders.CONTENT_TYPE);
        Caller claimed = authenticator.claimed(request);
        Future<Caller> admission = admitted(request, claimed).onSuccess(caller -> context.put(CALLER, caller));
        if (admission.failed()) {
            context.fail(admission.cause());
            return;
        }
        // While a token's user is looked up, the request waits within that user's bounds.
        authenticator.watch(context);
        context.put(ADMISSION, admission).put(ROUTE, chosen);
        Intake.awaitRoom(Intake.open(throttle, context, claimed.user()), context);
    }

    /** Who sent a request. Refuses one who may not use the server now. */
    public Future<Caller> callerOf(HttpServerRequest request) {
        return Future.succeededFuture().compose(begun -> admitted(request, authenticator.claimed(request)));
    }

    private Future<Caller> admitted(HttpServerRequest request, Caller claimed) {
        return authenticator.current(request, claimed).map(caller -> {
            writer.site().admit(writer.view().server(), caller);
            if (!Authenticator.onlyReads(request) && authenticator.isOnJoinedHost(caller)) {
                writer.site().requireTrustedIfRoot(writer.view(), caller);
            }
            return caller;
        });
    }

    private static Future<Void> serve(RoutingContext context, Served chosen, Future<?> admission) {
        chosen.route().check(context);
        return Intake.passageOf(context)
                .serve(
                        Math.max(0, context.body().length()) + Intake.headBytes(context.request()),
                        () -> admission.compose(admitted -> chosen.handler().apply(context)));
    }

    private static Function<RoutingContext, Future<Void>> untilAnswered(Handler<RoutingContext> handler) {
        return context -> {
            Promise<Void> answered = Promise.promise();
            context.addEndHandler(ended -> answered.tryComplete());
            handler.handle(context);
            return answered.future();
        };
    }
}
