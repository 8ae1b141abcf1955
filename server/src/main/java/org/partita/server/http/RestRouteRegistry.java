package org.partita.server.http;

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
import org.partita.core.error.InputLimit;
import org.partita.server.http.throttle.RequestThrottle;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;

/** Collects the REST routes, and builds the router that authenticates, throttles and dispatches requests. */
public final class RestRouteRegistry {
    private static final String CALLER = "caller";
    private static final String ADMISSION = "admission";
    private static final String ROUTE = "route";

    /** A route with its handler, and whether it is served without a credential. */
    public record Registration(RestRoute route, boolean isPublic, Function<RoutingContext, Future<Void>> handler) {}

    private final CallerAuthenticator authenticator;
    private final ReadView readView;
    private final List<Registration> registrations = new ArrayList<>();
    private final Map<String, Handler<RoutingContext>> undeclared = new LinkedHashMap<>();
    private final Map<RestRoute, Attribute<Boolean>> publicSwitches = new HashMap<>();

    public RestRouteRegistry(CallerAuthenticator authenticator, ReadView readView) {
        this.readView = readView;
        this.authenticator = authenticator;
    }

    public void add(RestRoute route, Function<RestExchange, Future<Void>> handler) {
        registrations.add(new Registration(
                route, false, context -> handler.apply(new RestExchange(route, context, context.get(CALLER)))));
    }

    /** Adds a route that needs no credential. */
    public void addPublic(RestRoute route, Handler<RoutingContext> handler) {
        registrations.add(new Registration(route, true, untilResponseEnds(handler)));
    }

    /**
     * Adds a route that needs a credential unless the given server attribute is true. Its response is the same for
     * everyone.
     */
    public void addPublicIf(Attribute<Boolean> opened, RestRoute route, Handler<RoutingContext> handler) {
        registrations.add(new Registration(route, false, untilResponseEnds(handler)));
        publicSwitches.put(route, opened);
    }

    /**
     * Adds a GET route that is not in the OpenAPI document, such as a daemon's WebSocket or a file of the dashboard.
     */
    public void addUndeclared(String path, Handler<RoutingContext> handler) {
        undeclared.put(path, handler);
    }

    public List<Registration> all() {
        return List.copyOf(registrations);
    }

    public Router router(Vertx vertx) {
        Router router = Router.router(vertx);
        RequestThrottle throttle = HttpThrottling.newThrottle(vertx);
        undeclared.forEach((path, handler) -> router.get(path).handler(handler));
        Map<String, List<Registration>> byPath = registrations.stream()
                // /jobs/delete must come before /jobs/:id.
                .sorted(Comparator.comparing(each -> each.route().path().contains(":")))
                .collect(Collectors.groupingBy(each -> each.route().path(), LinkedHashMap::new, Collectors.toList()));
        BodyHandler bodies = BodyHandler.create(false).setBodyLimit(InputLimit.REQUEST_BYTES.max());
        byPath.forEach((path, choices) -> {
            // There are two Vert.x routes, because a body handler must be first in its route, and no body may be read
            // before the caller is authenticated.
            router.route(path).handler(context -> admit(throttle, context, matchMethod(context, choices)));
            router.route(path)
                    .handler(bodies)
                    .handler(context -> serve(context, context.get(ROUTE), context.get(ADMISSION))
                            .onFailure(context::fail));
        });
        HttpErrorHandler.install(router);
        return router;
    }

    private static Registration matchMethod(RoutingContext context, List<Registration> choices) {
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

    private void admit(RequestThrottle throttle, RoutingContext context, Registration chosen) {
        HttpServerRequest request = context.request();
        Attribute<Boolean> opened = publicSwitches.get(chosen.route());
        if (chosen.isPublic()
                || (opened != null && readView.view().server().settings().get(opened))) {
            // The health check bypasses the throttle, because clients take a late response to mean that the server is
            // frozen.
            if (chosen.route().path().equals(Api.HEALTH)) {
                chosen.route().validate(context);
                chosen.handler().apply(context).onFailure(context::fail);
            } else {
                HttpThrottling.openTicket(throttle, context, HttpThrottling.ANONYMOUS)
                        .reserveBodyMemory(HttpThrottling.chargedHeadBytes(request))
                        .compose(made -> serve(context, chosen, Future.succeededFuture()))
                        .onFailure(context::fail);
            }
            return;
        }
        // Every body is JSON. curl -d calls it a form, which Vert.x would then try to decode.
        request.headers().remove(HttpHeaders.CONTENT_TYPE);
        AuthenticatedCaller claimed = authenticator.claimedCaller(request);
        Future<AuthenticatedCaller> admission =
                checkAccess(request, claimed).onSuccess(caller -> context.put(CALLER, caller));
        if (admission.failed()) {
            context.fail(admission.cause());
            return;
        }
        // While a token's user is being looked up, the request counts against that user's throttle limits.
        authenticator.recheckWhileOpen(context);
        context.put(ADMISSION, admission).put(ROUTE, chosen);
        HttpThrottling.awaitBodyMemory(HttpThrottling.openTicket(throttle, context, claimed.user()), context);
    }

    /** Authenticates a request, and refuses a caller who may not use the server now. */
    public Future<AuthenticatedCaller> callerOf(HttpServerRequest request) {
        return Future.succeededFuture().compose(begun -> checkAccess(request, authenticator.claimedCaller(request)));
    }

    private Future<AuthenticatedCaller> checkAccess(HttpServerRequest request, AuthenticatedCaller claimed) {
        return authenticator.verifyAccount(request, claimed).map(caller -> {
            readView.serverIdentity().requireServerAccess(readView.view().server(), caller);
            if (!CallerAuthenticator.isReadOnly(request) && authenticator.isOnJoinedHost(caller)) {
                readView.serverIdentity().requireTrustedIfRoot(readView.view(), caller);
            }
            return caller;
        });
    }

    private static Future<Void> serve(RoutingContext context, Registration chosen, Future<?> admission) {
        chosen.route().validate(context);
        return HttpThrottling.ticketOf(context)
                .serve(
                        Math.max(0, context.body().length()) + HttpThrottling.chargedHeadBytes(context.request()),
                        () -> admission.compose(admitted -> chosen.handler().apply(context)));
    }

    private static Function<RoutingContext, Future<Void>> untilResponseEnds(Handler<RoutingContext> handler) {
        return context -> {
            Promise<Void> answered = Promise.promise();
            context.addEndHandler(ended -> answered.tryComplete());
            handler.handle(context);
            return answered.future();
        };
    }
}
