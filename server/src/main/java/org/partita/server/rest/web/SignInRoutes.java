package org.partita.server.rest.web;

import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.time.Duration;
import org.partita.core.api.Api;
import org.partita.core.api.SignInLink;
import org.partita.core.api.TokenInfo;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.server.rest.http.Authenticator;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.store.Token;
import org.partita.server.store.Tokens;
import org.partita.server.writer.Writer;

/**
 * Turns a sign-in link into a session, which is a token that the page sends as a header. A cookie would go with other sites'
 * requests, and to other users' ports on the same host.
 */
public final class SignInRoutes {
    private static final long SESSION_SECONDS = Duration.ofHours(12).toSeconds();
    private static final Parameter<String> CODE = Parameter.header(
                    "Partita-Sign-In", AttributeType.TEXT, "The last part of a sign-in link")
            .required();

    private final Writer writer;
    private final Authenticator authenticator;
    private final Tokens tokens;
    private final URI url;
    private final SignInCodes codes = new SignInCodes();

    public SignInRoutes(Writer writer, Authenticator authenticator, Tokens tokens, URI url) {
        this.writer = writer;
        this.authenticator = authenticator;
        this.tokens = tokens;
        this.url = url;
    }

    public void addTo(Routes routes) {
        routes.add(
                Route.post(
                                "createSignInLink",
                                Api.SIGN_IN_LINKS,
                                "Make a link that signs one browser in to the dashboard")
                        .answers(201, SignInLink.class),
                this::link);
        routes.addOpen(
                Route.post("createSession", Api.SESSIONS, "Use up a sign-in link, and get a token for 12 hours")
                        .with(CODE)
                        .answers(201, TokenInfo.class),
                this::session);
    }

    /** A browser sends no fragment, so the code reaches no proxy's log, and a preview of the link does not use it up. */
    private Future<Void> link(Exchange exchange) {
        String code = codes.issue(
                exchange.caller(), authenticator.maker(exchange.context().request()), writer.now());
        return exchange.answer(new SignInLink(url.resolve("/#/sign-in/" + code).toString(), SignInCodes.SECONDS));
    }

    private void session(RoutingContext context) {
        writer.requireWritable();
        String code = context.request().getHeader(CODE.name());
        SignInCodes.Grant grant = codes.redeem(code, writer.now())
                .filter(found -> !authenticator.isOnRevokedHost(found.caller()))
                .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because(
                        "the link has been used or has expired; run 'partita web' for a new one"));
        Token maker = grant.maker();
        long latest = maker == null || maker.expiresAt() == null ? Long.MAX_VALUE : maker.expiresAt();
        tokens.create(
                        grant.caller(),
                        "dashboard-" + Tokens.hash(code).substring(0, 8),
                        false,
                        Math.min(writer.now() + SESSION_SECONDS, latest),
                        maker)
                .onComplete(session -> Exchange.send(context, 201, json -> json.writeObject(session)), context::fail);
    }
}
