package org.partita.server.security;

import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.time.Duration;
import org.partita.core.api.Api;
import org.partita.core.api.SignInLink;
import org.partita.core.api.TokenInfo;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.writer.ReadView;

/**
 * Exchanges a sign-in link for a session, which is a token that the page sends as a header. A cookie would also be sent
 * with other sites' requests, and to other users' ports on the same host.
 */
public final class SignInRoutes {
    private static final long SESSION_SECONDS = Duration.ofHours(12).toSeconds();
    private static final RestParameter<String> CODE = RestParameter.header(
                    "Partita-Sign-In", AttributeType.TEXT, "The last part of a sign-in link")
            .required();

    private final ReadView readView;
    private final RequestAuthenticator authenticator;
    private final TokenRegistry tokenRegistry;
    private final URI url;
    private final SignInCodes codes = new SignInCodes();

    public SignInRoutes(ReadView readView, RequestAuthenticator authenticator, TokenRegistry tokenRegistry, URI url) {
        this.readView = readView;
        this.authenticator = authenticator;
        this.tokenRegistry = tokenRegistry;
        this.url = url;
    }

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.post(
                                "createSignInLink",
                                Api.SIGN_IN_LINKS,
                                "Make a link that signs one browser in to the dashboard")
                        .returns(201, SignInLink.class),
                this::link);
        routes.addPublic(
                RestRoute.post("createSession", Api.SESSIONS, "Use up a sign-in link, and get a token for 12 hours")
                        .with(CODE)
                        .returns(201, TokenInfo.class),
                this::session);
    }

    /**
     * The code is in the URL's fragment, which a browser does not send. So it reaches no proxy's log, and a link
     * preview does not use it up.
     */
    private Future<Void> link(RestExchange exchange) {
        String code = codes.issue(
                exchange.caller(), authenticator.parentToken(exchange.context().request()), readView.now());
        return exchange.respond(
                new SignInLink(url.resolve("/#/sign-in/" + code).toString(), SignInCodes.LIFETIME_SECONDS));
    }

    private void session(RoutingContext context) {
        readView.requireWritable();
        String code = context.request().getHeader(CODE.name());
        // Another local user who has seen the link can neither use it nor use it up.
        codes.userOf(code)
                .map(user -> authenticator.requireClient(context.request(), user))
                .orElseGet(Future::succeededFuture)
                .compose(allowed -> openSession(code))
                .onComplete(
                        session -> RestExchange.send(context, 201, json -> json.writeObject(session)), context::fail);
    }

    private Future<TokenInfo> openSession(String code) {
        SignInCodes.Grant grant = codes.redeem(code, readView.now())
                .filter(found -> !authenticator.isOnRevokedHost(found.caller()))
                .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because(
                        "the link has been used or has expired; run 'partita web' for a new one"));
        AccessToken parentToken = grant.parentToken();
        long latest = parentToken == null || parentToken.expiresAt() == null ? Long.MAX_VALUE : parentToken.expiresAt();
        return tokenRegistry.create(
                grant.caller(),
                "dashboard-" + TokenRegistry.hash(code).substring(0, 8),
                false,
                Math.min(readView.now() + SESSION_SECONDS, latest),
                parentToken);
    }
}
