package org.partita.server.security;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.TokenInfo;
import org.partita.core.api.TokenRequest;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;

/** The routes that make, list and revoke tokens. */
public record TokenRoutes(
        ReadView readView, RequestAuthenticator authenticator, TokenRegistry tokenRegistry, UserDirectory users) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.@-]{0,63}");
    private static final long DEFAULT_LIFETIME_SECONDS = Duration.ofDays(30).toSeconds();
    private static final long MAX_LIFETIME_SECONDS = Duration.ofDays(36_500).toSeconds();
    private static final RestParameter<String> USER =
            RestParameter.of("user", AttributeType.TEXT, "For managers: this user's, and not the caller's");
    private static final RestParameter<Boolean> ALL =
            RestParameter.of("all", AttributeType.BOOLEAN, "For managers: everyone's");

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.post("createToken", Api.TOKENS, "Make a token for the caller")
                        .takes(TokenRequest.class)
                        .returns(201, TokenInfo.class),
                this::create);
        routes.add(
                RestRoute.get("listTokens", Api.TOKENS, "List tokens")
                        .with(USER, ALL)
                        .returns(TokenInfo.Listing.class),
                this::list);
        routes.add(
                RestRoute.of(
                                HttpMethod.DELETE,
                                "revokeToken",
                                Api.TOKENS + "/:id",
                                "Revoke a token, by its id or name, and those that it made")
                        .returns(TokenInfo.Listing.class),
                this::revoke);
    }

    private Future<Void> create(RestExchange exchange) {
        TokenRequest asked = exchange.body(TokenRequest.class);
        if (asked.name() != null && !NAME.matcher(asked.name()).matches()) {
            throw ErrorCode.BAD_VALUE
                    .about("name")
                    .because("it has up to 64 letters, digits and _.@-, and starts with a letter or a digit");
        }
        AccessToken parent = authenticator.parentToken(exchange.context().request());
        Long latest = parent == null ? null : parent.expiresAt();
        AuthenticatedCaller caller = exchange.caller();
        return users.hasAccount(caller.user())
                .map(known -> expiry(
                        asked.expiresIn(),
                        latest,
                        known ? DEFAULT_LIFETIME_SECONDS : UserDirectory.MAX_UNCHECKED_TOKEN_SECONDS))
                .compose(expiresAt -> users.verifyAccount(
                                caller, expiresAt - readView.now() <= UserDirectory.MAX_UNCHECKED_TOKEN_SECONDS)
                        .compose(allowed -> {
                            readView.requireWritable();
                            return tokenRegistry.create(caller, asked.name(), asked.readOnly(), expiresAt, parent);
                        }))
                .compose(exchange::respond);
    }

    private long expiry(@Nullable Long seconds, @Nullable Long latest, long defaultSeconds) {
        if (seconds == null) {
            return Math.min(readView.now() + defaultSeconds, latest == null ? Long.MAX_VALUE : latest);
        }
        if (seconds < 1 || seconds > MAX_LIFETIME_SECONDS) {
            throw ErrorCode.BAD_VALUE.about("expires_in").because("a token lasts from 1 second to 100 years");
        }
        long now = readView.now();
        if (latest != null && now + seconds > latest) {
            throw ErrorCode.UNAUTHORIZED.because(
                    "a token cannot make one that outlives it, and this one expires in " + (latest - now) + " seconds");
        }
        return now + seconds;
    }

    private Future<Void> list(RestExchange exchange) {
        String own = exchange.caller().user();
        Optional<String> user = exchange.find(USER).or(() -> exchange.flag(ALL) ? Optional.empty() : Optional.of(own));
        if (!user.equals(Optional.of(own)) && !isManager(exchange)) {
            throw ErrorCode.UNAUTHORIZED.because("only managers see other users' tokens");
        }
        return exchange.respond(listing(tokenRegistry
                .validTokens()
                .filter(token -> user.map(token::isOwnedBy).orElse(true))));
    }

    private Future<Void> revoke(RestExchange exchange) {
        String named = exchange.pathParameter("id");
        String own = exchange.caller().user();
        boolean manages = isManager(exchange);
        AccessToken token = tokenRegistry
                .validTokens()
                .filter(each -> each.id().equalsIgnoreCase(named) && (manages || each.isOwnedBy(own)))
                .findFirst()
                .or(() -> tokenRegistry
                        .validTokens()
                        .filter(each -> each.isOwnedBy(own) && named.equals(each.name()))
                        .findFirst())
                // The message does not repeat the given value, because it may be a secret.
                .orElseThrow(() -> ErrorCode.UNKNOWN_TOKEN.because("give an id or a name from 'partita token list'"));
        readView.requireWritable();
        return tokenRegistry.revoke(token).compose(gone -> exchange.respond(listing(gone.stream())));
    }

    private boolean isManager(RestExchange exchange) {
        return readView.roleOf(exchange.caller()).isAtLeast(Role.MANAGER);
    }

    private static TokenInfo.Listing listing(Stream<AccessToken> tokens) {
        return new TokenInfo.Listing(tokens.map(token -> token.info(null)).toList());
    }
}
