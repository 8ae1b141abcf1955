package org.partita.server.rest.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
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
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.server.machine.Caller;
import org.partita.server.security.LocalClientCheck;
import org.partita.server.security.UserDirectory;
import org.partita.server.store.Host;
import org.partita.server.store.Hosts;
import org.partita.server.store.Token;
import org.partita.server.store.Tokens;
import org.partita.server.tree.JobTokens;

/** Finds out who sent a request. */
public final class Authenticator {
    private static final String BEARER = "Bearer ";
    private static final long RECHECK_MILLIS = 1000;
    private static final Pattern HOST = Pattern.compile("[^\\p{Cntrl}\\s,@]{1,256}");

    /** Lists are divided at commas and drop the blanks around an item, so there such a name would pass for others. */
    private static final Pattern USER =
            Pattern.compile("(?!\\p{javaWhitespace})[^\\p{Cntrl},]{1,256}(?<!\\p{javaWhitespace})");

    private final Hosts hosts;
    private final Tokens tokens;
    private final JobTokens jobTokens;
    private final UserDirectory users;

    /** Absent on a cluster with TLS. */
    private final @Nullable LocalClientCheck localClients;

    public Authenticator(
            Hosts hosts,
            Tokens tokens,
            JobTokens jobTokens,
            UserDirectory users,
            @Nullable LocalClientCheck localClients) {
        this.localClients = localClients;
        this.users = users;
        this.jobTokens = jobTokens;
        this.hosts = hosts;
        this.tokens = tokens;
    }

    /** Whom a request's secret names. A token's groups are those that it was made with, so pass it on to {@link #current}. */
    Caller claimed(HttpServerRequest request) {
        Host host = host(request).orElse(null);
        if (host != null) {
            String claimed = name(request, Api.HOST_HEADER, HOST);
            if (!host.mayGoBy(claimed)) {
                throw ErrorCode.BAD_CREDENTIAL.because(
                        "this is the credential of " + host.name() + ", not of " + claimed);
            }
            return jobTokens.locate(
                    new Caller(
                            name(request, Api.USER_HEADER, USER),
                            groups(request),
                            host.isServer() ? claimed : host.name()),
                    request.getHeader(Api.JOB_HEADER));
        }
        String secret = secret(request)
                .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because(
                        "send Authorization: Bearer TOKEN, with a token from 'partita token create'"));
        if (secret.startsWith(Api.JOB_TOKEN_PREFIX)) {
            return jobTokens
                    .holder(secret)
                    .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because("the token is unknown, or its job has ended"));
        }
        Token token = token(request)
                .orElseThrow(
                        () -> ErrorCode.BAD_CREDENTIAL.because("the token is unknown, has expired or was revoked"));
        if (token.readOnly() && !onlyReads(request)) {
            throw ErrorCode.UNAUTHORIZED.because("the token is read-only");
        }
        return token.owner();
    }

    /** A host vouches for the present, and a token only for the past. */
    Future<Caller> current(HttpServerRequest request, Caller claimed) {
        if (isHost(request)) {
            return requireClient(request, null).map(claimed);
        }
        boolean isBrief = token(request).map(Authenticator::isBrief).orElse(true);
        return requireClient(request, claimed.user()).compose(allowed -> users.current(claimed, isBrief));
    }

    /** Fails if the request's sender may not use a secret of that user, or with none named, a host's credential. */
    public Future<Void> requireClient(HttpServerRequest request, @Nullable String user) {
        return localClients == null
                ? Future.succeededFuture()
                : localClients.require(
                        Connections.contextOf(request.connection()).channel(), user);
    }

    private static boolean isBrief(Token token) {
        return !token.isValidAt(token.createdAt() + UserDirectory.UNCHECKED_SECONDS);
    }

    /** The user's token that a request has, if it is valid. */
    public Optional<Token> token(HttpServerRequest request) {
        return secret(request).flatMap(tokens::find).filter(tokens::isValid);
    }

    /** The token that a new one descends from; none if a host vouches. A read-only token does not get this far. */
    public @Nullable Token maker(HttpServerRequest request) {
        return isHost(request)
                ? null
                : token(request)
                        .orElseThrow(() -> ErrorCode.UNAUTHORIZED.because("only a user's own token can make another"));
    }

    /** Cuts off a wait or a stream once its secret has expired or been revoked, its token's job has ended, or its user is locked out. */
    void watch(RoutingContext context) {
        if (onlyReads(context.request())
                && host(context.request()).filter(Host::isServer).isEmpty()) {
            watch(context.vertx(), context.request());
        }
    }

    private void watch(Vertx vertx, HttpServerRequest request) {
        HttpServerResponse response = request.response();
        vertx.setTimer(RECHECK_MILLIS, id -> {
            if (response.ended() || response.closed()) {
                return;
            }
            Future.succeededFuture()
                    .compose(due -> current(request, claimed(request)))
                    .onComplete(checked -> {
                        if (checked.cause() instanceof Refusal refusal && refusal.code() == ErrorCode.BAD_CREDENTIAL) {
                            Connections.cut(request);
                        } else {
                            watch(vertx, request);
                        }
                    });
        });
    }

    /** A wait suspends only the job whose token it has, and no such token is read-only. */
    static boolean onlyReads(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET)
                || List.of(Api.DRY_RUN, Api.WAITS).contains(request.path());
    }

    /** Whether the request comes from one of the cluster's daemons. */
    public boolean isHost(HttpServerRequest request) {
        return host(request).isPresent();
    }

    public Host requireHost(HttpServerRequest request) {
        return host(request)
                .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because(
                        "this needs the credential of a host that has joined the cluster"));
    }

    /** Whether they are on a host that has joined, and has never been a server's. */
    boolean isOnJoinedHost(Caller caller) {
        return hosts.named(caller.host()).filter(host -> !host.isServer()).isPresent();
    }

    public boolean isOnRevokedHost(Caller caller) {
        return hosts.isRevoked(caller.host());
    }

    private Optional<Host> host(HttpServerRequest request) {
        Optional<Host> host = secret(request).flatMap(hosts::holding);
        if (host.isPresent() && !hosts.isValid(host.get())) {
            throw ErrorCode.BAD_CREDENTIAL.because("host " + host.get().name() + " was revoked; it has to join again");
        }
        return host;
    }

    public static Optional<String> secret(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip())
                .filter(secret -> !secret.isEmpty());
    }

    /** Where some commas are not encoded, the others belong to names. */
    private static List<String> groups(HttpServerRequest request) {
        String header = Objects.requireNonNullElse(request.getHeader(Api.GROUPS_HEADER), "");
        Stream<String> groups = header.contains(",")
                ? TextList.parse(header).items().stream().map(group -> decoded(Api.GROUPS_HEADER, group))
                : TextList.parse(decoded(Api.GROUPS_HEADER, header)).items().stream();
        return groups.distinct().map(Text::requireKey).toList();
    }

    private static String name(HttpServerRequest request, String header, Pattern form) {
        String name = decoded(header, Objects.requireNonNullElse(request.getHeader(header), ""));
        if (!form.matcher(name).matches()) {
            throw ErrorCode.BAD_CREDENTIAL.because(
                    name.isEmpty()
                            ? "the host credential needs a name in " + header
                            : "'" + Text.excerpt(name, 80) + "' in " + header + " could be taken for another name");
        }
        return Text.requireKey(name);
    }

    private static String decoded(String header, String value) {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.BAD_CREDENTIAL.because(header + " is not URL-encoded");
        }
    }
}
