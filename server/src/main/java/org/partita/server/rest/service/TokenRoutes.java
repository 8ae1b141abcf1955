package org.partita.server.rest.service;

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
import org.partita.server.machine.Caller;
import org.partita.server.rest.http.Authenticator;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.security.UserDirectory;
import org.partita.server.store.Token;
import org.partita.server.store.Tokens;
import org.partita.server.writer.Writer;

/** The routes that make, list and revoke tokens. */
public record TokenRoutes(Writer writer, Authenticator authenticator, Tokens tokens, UserDirectory users) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.@-]{0,63}");
    private static final long USUAL_SECONDS = Duration.ofDays(30).toSeconds();
    private static final long LONGEST_SECONDS = Duration.ofDays(36_500).toSeconds();
    private static final Parameter<String> USER =
            Parameter.of("user", AttributeType.TEXT, "For managers: this user's, and not the caller's");
    private static final Parameter<Boolean> ALL =
            Parameter.of("all", AttributeType.BOOLEAN, "For managers: everyone's");

    public void addTo(Routes routes) {
        routes.add(
                Route.post("createToken", Api.TOKENS, "Make a token for the caller")
                        .takes(TokenRequest.class)
                        .answers(201, TokenInfo.class),
                this::create);
        routes.add(
                Route.get("listTokens", Api.TOKENS, "List tokens")
                        .with(USER, ALL)
                        .answers(TokenInfo.Several.class),
                this::list);
        routes.add(
                Route.of(
                                HttpMethod.DELETE,
                                "revokeToken",
                                Api.TOKENS + "/:id",
                                "Revoke a token, by its id or name, and those that it made")
                        .answers(TokenInfo.Several.class),
                this::revoke);
    }

    private Future<Void> create(Exchange exchange) {
        TokenRequest asked = exchange.body(TokenRequest.class);
        if (asked.name() != null && !NAME.matcher(asked.name()).matches()) {
            throw ErrorCode.BAD_VALUE
                    .about("name")
                    .because("it has up to 64 letters, digits and _.@-, and starts with a letter or a digit");
        }
        Token maker = authenticator.maker(exchange.context().request());
        Long latest = maker == null ? null : maker.expiresAt();
        Caller caller = exchange.caller();
        return users.knows(caller.user())
                .map(known ->
                        expiry(asked.expiresIn(), latest, known ? USUAL_SECONDS : UserDirectory.UNCHECKED_SECONDS))
                .compose(expiresAt -> users.current(caller, expiresAt - writer.now() <= UserDirectory.UNCHECKED_SECONDS)
                        .compose(allowed -> {
                            writer.requireWritable();
                            return tokens.create(caller, asked.name(), asked.readOnly(), expiresAt, maker);
                        }))
                .compose(exchange::answer);
    }

    private long expiry(@Nullable Long seconds, @Nullable Long latest, long usual) {
        if (seconds == null) {
            return Math.min(writer.now() + usual, latest == null ? Long.MAX_VALUE : latest);
        }
        if (seconds < 1 || seconds > LONGEST_SECONDS) {
            throw ErrorCode.BAD_VALUE.about("expires_in").because("a token lasts from 1 second to 100 years");
        }
        long now = writer.now();
        if (latest != null && now + seconds > latest) {
            throw ErrorCode.UNAUTHORIZED.because(
                    "a token cannot make one that outlives it, and this one expires in " + (latest - now) + " seconds");
        }
        return now + seconds;
    }

    private Future<Void> list(Exchange exchange) {
        String own = exchange.caller().user();
        Optional<String> user = exchange.find(USER).or(() -> exchange.flag(ALL) ? Optional.empty() : Optional.of(own));
        if (!user.equals(Optional.of(own)) && !isManager(exchange)) {
            throw ErrorCode.UNAUTHORIZED.because("only managers see other users' tokens");
        }
        return exchange.answer(
                several(tokens.valid().filter(token -> user.map(token::isOf).orElse(true))));
    }

    private Future<Void> revoke(Exchange exchange) {
        String named = exchange.pathParameter("id");
        String own = exchange.caller().user();
        boolean manages = isManager(exchange);
        Token token = tokens.valid()
                .filter(each -> each.id().equalsIgnoreCase(named) && (manages || each.isOf(own)))
                .findFirst()
                .or(() -> tokens.valid()
                        .filter(each -> each.isOf(own) && named.equals(each.name()))
                        .findFirst())
                // What was given is not repeated, since it may be a secret.
                .orElseThrow(() -> ErrorCode.UNKNOWN_TOKEN.because("give an id or a name from 'partita token list'"));
        writer.requireWritable();
        return tokens.revoke(token).compose(gone -> exchange.answer(several(gone.stream())));
    }

    private boolean isManager(Exchange exchange) {
        return writer.role(exchange.caller()).covers(Role.MANAGER);
    }

    private static TokenInfo.Several several(Stream<Token> tokens) {
        return new TokenInfo.Several(tokens.map(token -> token.info(null)).toList());
    }
}
