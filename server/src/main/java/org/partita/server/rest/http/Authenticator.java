package org.partita.server.rest.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.value.TextList;
import org.partita.server.machine.Caller;
import org.partita.server.store.Tokens;
import org.partita.server.tree.JobTokens;

/** Finds out who sent a request. */
public final class Authenticator {
    private static final String BEARER = "Bearer ";
    private static final Pattern NAME = Pattern.compile("[^\\p{Cntrl}\\s,]{1,256}");

    private final byte[] hostCredential;
    private final Tokens tokens;
    private final JobTokens jobTokens;

    public Authenticator(String hostCredential, Tokens tokens, JobTokens jobTokens) {
        this.jobTokens = jobTokens;
        this.hostCredential = hostCredential.getBytes(UTF_8);
        this.tokens = tokens;
    }

    Future<Caller> caller(HttpServerRequest request) {
        if (isHost(request)) {
            String groups = Objects.requireNonNullElse(decoded(request, Api.GROUPS_HEADER), "");
            return Future.succeededFuture(jobTokens.locate(
                    new Caller(
                            name(request, Api.USER_HEADER),
                            TextList.parse(groups).items(),
                            name(request, Api.HOST_HEADER)),
                    request.getHeader(Api.JOB_HEADER)));
        }
        String remedy = "send Authorization: Bearer TOKEN, with a token from 'partita token create'";
        return secret(request)
                .map(token -> token.startsWith(Api.JOB_TOKEN_PREFIX)
                        ? Future.succeededFuture(jobTokens.holder(token))
                        : tokens.owner(token))
                .orElse(Future.succeededFuture(Optional.empty()))
                .map(owner -> owner.orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because(remedy)));
    }

    /** Whether the request comes from one of the cluster's daemons. */
    public boolean isHost(HttpServerRequest request) {
        return secret(request)
                .filter(secret -> MessageDigest.isEqual(secret.getBytes(UTF_8), hostCredential))
                .isPresent();
    }

    private static Optional<String> secret(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(header -> header.substring(BEARER.length()).strip())
                .filter(secret -> !secret.isEmpty());
    }

    private static String name(HttpServerRequest request, String header) {
        String name = decoded(request, header);
        if (name == null || !NAME.matcher(name).matches()) {
            throw ErrorCode.BAD_CREDENTIAL.because("the host credential needs a name in " + header);
        }
        return name;
    }

    private static @Nullable String decoded(HttpServerRequest request, String header) {
        String value = request.getHeader(header);
        try {
            return value == null ? null : URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.BAD_CREDENTIAL.because(header + " is not URL-encoded");
        }
    }
}
