package org.partita.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.net.URLDecoder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.link.VertxInternals;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.server.http.CallerAuthenticator;
import org.partita.server.http.HttpConnections;
import org.partita.server.state.AuthenticatedCaller;

/** Identifies the caller of a request from its bearer secret: a host's credential, a job's token or a user's token. */
public final class RequestAuthenticator implements CallerAuthenticator {
    private static final String BEARER = "Bearer ";
    private static final long RECHECK_MILLIS = 1000;
    private static final Pattern HOST_PATTERN = Pattern.compile("[^\\p{Cntrl}\\s,@]{1,256}");

    /**
     * A name may not contain a comma, or begin or end with a blank. Lists are split at commas and their items are
     * trimmed, so such a name could pass for another.
     */
    private static final Pattern USER_PATTERN =
            Pattern.compile("(?!\\p{javaWhitespace})[^\\p{Cntrl},]{1,256}(?<!\\p{javaWhitespace})");

    private final HostRegistry hostRegistry;
    private final TokenRegistry tokenRegistry;
    private final JobTokens jobTokens;
    private final UserDirectory users;

    /** Absent on a cluster with TLS. */
    private final @Nullable LocalClientCheck localClients;

    public RequestAuthenticator(
            HostRegistry hostRegistry,
            TokenRegistry tokenRegistry,
            JobTokens jobTokens,
            UserDirectory users,
            @Nullable LocalClientCheck localClients) {
        this.localClients = localClients;
        this.users = users;
        this.jobTokens = jobTokens;
        this.hostRegistry = hostRegistry;
        this.tokenRegistry = tokenRegistry;
    }

    @Override
    public AuthenticatedCaller claimedCaller(HttpServerRequest request) {
        JoinedHost host = host(request).orElse(null);
        if (host != null) {
            String claimed = nameFromHeader(request, Api.HOST_HEADER, HOST_PATTERN);
            if (!host.mayUseName(claimed)) {
                throw ErrorCode.BAD_CREDENTIAL.because(
                        "this is the credential of " + host.name() + ", not of " + claimed);
            }
            return jobTokens.withEnclosingRun(
                    new AuthenticatedCaller(
                            nameFromHeader(request, Api.USER_HEADER, USER_PATTERN),
                            groups(request),
                            host.isServer() ? claimed : host.name()),
                    request.getHeader(Api.JOB_HEADER));
        }
        String secret = bearerSecret(request)
                .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because(
                        "send Authorization: Bearer TOKEN, with a token from 'partita token create'"));
        if (secret.startsWith(Api.JOB_TOKEN_PREFIX)) {
            return jobTokens
                    .authenticate(secret)
                    .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because("the token is unknown, or its job has ended"));
        }
        AccessToken token = token(request)
                .orElseThrow(
                        () -> ErrorCode.BAD_CREDENTIAL.because("the token is unknown, has expired or was revoked"));
        if (token.readOnly() && !CallerAuthenticator.isReadOnly(request)) {
            throw ErrorCode.UNAUTHORIZED.because("the token is read-only");
        }
        return token.owner();
    }

    @Override
    public Future<AuthenticatedCaller> verifyAccount(HttpServerRequest request, AuthenticatedCaller claimed) {
        if (isHost(request)) {
            return requireClient(request, null).map(claimed);
        }
        boolean isBrief = token(request).map(RequestAuthenticator::isShortLived).orElse(true);
        return requireClient(request, claimed.user()).compose(allowed -> users.verifyAccount(claimed, isBrief));
    }

    /** Fails if the request's sender may not use a secret of that user, or with none named, a host's credential. */
    public Future<Void> requireClient(HttpServerRequest request, @Nullable String user) {
        return localClients == null
                ? Future.succeededFuture()
                : localClients.require(
                        VertxInternals.nettyContextOf(request.connection()).channel(), user);
    }

    private static boolean isShortLived(AccessToken token) {
        return !token.isValidAt(token.createdAt() + UserDirectory.MAX_UNCHECKED_TOKEN_SECONDS);
    }

    /** Returns the request's user token, if it is valid. */
    public Optional<AccessToken> token(HttpServerRequest request) {
        return bearerSecret(request).flatMap(tokenRegistry::find).filter(tokenRegistry::isValid);
    }

    /**
     * Returns the token that a new token would descend from, or null if a host vouches for the caller. A read-only
     * token is refused before this point.
     */
    public @Nullable AccessToken parentToken(HttpServerRequest request) {
        return isHost(request)
                ? null
                : token(request)
                        .orElseThrow(() -> ErrorCode.UNAUTHORIZED.because("only a user's own token can make another"));
    }

    @Override
    public void recheckWhileOpen(RoutingContext context) {
        if (CallerAuthenticator.isReadOnly(context.request())
                && host(context.request()).filter(JoinedHost::isServer).isEmpty()) {
            recheckWhileOpen(context.vertx(), context.request());
        }
    }

    private void recheckWhileOpen(Vertx vertx, HttpServerRequest request) {
        HttpServerResponse response = request.response();
        vertx.setTimer(RECHECK_MILLIS, id -> {
            if (response.ended() || response.closed()) {
                return;
            }
            Future.succeededFuture()
                    .compose(due -> verifyAccount(request, claimedCaller(request)))
                    .onComplete(checked -> {
                        if (checked.cause() instanceof Refusal refusal && refusal.code() == ErrorCode.BAD_CREDENTIAL) {
                            HttpConnections.abort(request);
                        } else {
                            recheckWhileOpen(vertx, request);
                        }
                    });
        });
    }

    /** Whether the request comes from one of the cluster's daemons. */
    public boolean isHost(HttpServerRequest request) {
        return host(request).isPresent();
    }

    public JoinedHost requireHost(HttpServerRequest request) {
        return host(request)
                .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because(
                        "this needs the credential of a host that has joined the cluster"));
    }

    @Override
    public boolean isOnJoinedHost(AuthenticatedCaller caller) {
        return hostRegistry
                .findByName(caller.host())
                .filter(host -> !host.isServer())
                .isPresent();
    }

    public boolean isOnRevokedHost(AuthenticatedCaller caller) {
        return hostRegistry.isRevoked(caller.host());
    }

    private Optional<JoinedHost> host(HttpServerRequest request) {
        Optional<JoinedHost> host = bearerSecret(request).flatMap(hostRegistry::findByCredential);
        if (host.isPresent() && !hostRegistry.isValid(host.get())) {
            throw ErrorCode.BAD_CREDENTIAL.because("host " + host.get().name() + " was revoked; it has to join again");
        }
        return host;
    }

    public static Optional<String> bearerSecret(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip())
                .filter(secret -> !secret.isEmpty());
    }

    /** If the header has unencoded commas, those separate the groups, and encoded commas are part of the names. */
    private static List<String> groups(HttpServerRequest request) {
        String header = Objects.requireNonNullElse(request.getHeader(Api.GROUPS_HEADER), "");
        Stream<String> groups = header.contains(",")
                ? TextList.parse(header).items().stream().map(group -> decoded(Api.GROUPS_HEADER, group))
                : TextList.parse(decoded(Api.GROUPS_HEADER, header)).items().stream();
        return groups.distinct().map(Text::requireIndexableKey).toList();
    }

    private static String nameFromHeader(HttpServerRequest request, String header, Pattern form) {
        String name = decoded(header, Objects.requireNonNullElse(request.getHeader(header), ""));
        if (!form.matcher(name).matches()) {
            throw ErrorCode.BAD_CREDENTIAL.because(
                    name.isEmpty()
                            ? "the host credential needs a name in " + header
                            : "'" + Text.excerpt(name, 80) + "' in " + header + " could be taken for another name");
        }
        return Text.requireIndexableKey(name);
    }

    private static String decoded(String header, String value) {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.BAD_CREDENTIAL.because(header + " is not URL-encoded");
        }
    }
}
