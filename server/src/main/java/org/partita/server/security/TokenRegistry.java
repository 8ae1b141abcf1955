package org.partita.server.security;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.TokenInfo;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.store.AsyncSerializer;
import org.partita.server.store.QueryPool;

/**
 * Bearer tokens, of which only hashes are stored. All are cached in memory, so that authentication never waits for the
 * database. Use this class only on the writer's thread.
 */
public final class TokenRegistry {
    private final QueryPool queryPool;
    private final LongSupplier clock;
    private final AsyncSerializer serializer;
    /** Ordered oldest first, so each token comes after the one that created it. */
    private final Map<String, AccessToken> byHash = new LinkedHashMap<>();

    public TokenRegistry(Vertx vertx, QueryPool queryPool, LongSupplier clock) {
        this.queryPool = queryPool;
        this.clock = clock;
        serializer = new AsyncSerializer(vertx);
    }

    /** Returns the token even if it has expired. */
    public Optional<AccessToken> find(String secret) {
        return Optional.ofNullable(byHash.get(hash(secret)));
    }

    public boolean isValid(AccessToken token) {
        return byHash.containsKey(token.sha256()) && token.isValidAt(clock.getAsLong());
    }

    /** Returns the unexpired tokens, oldest first. */
    public Stream<AccessToken> validTokens() {
        long now = clock.getAsLong();
        return byHash.values().stream().filter(token -> token.isValidAt(now));
    }

    public Future<Void> load() {
        return serializer.submit(() -> queryPool
                .list("""
                    SELECT sha256, name, username, groups, host, read_only, extract(epoch FROM created_at)::int8,
                        extract(epoch FROM expires_at)::int8, made_by FROM partita.tokens ORDER BY position""", Tuple.tuple(), TokenRegistry::token)
                .onSuccess(all -> {
                    byHash.clear();
                    all.forEach(token -> byHash.put(token.sha256(), token));
                })
                .mapEmpty());
    }

    /** Creates a token and returns it with its secret. It also deletes the tokens that have expired. */
    public Future<TokenInfo> create(
            AuthenticatedCaller owner,
            @Nullable String name,
            boolean readOnly,
            @Nullable Long expiresAt,
            @Nullable AccessToken maker) {
        return serializer.submit(() -> {
            checkLimitAndName(owner.user(), name);
            if (maker != null && !isValid(maker)) {
                throw ErrorCode.BAD_CREDENTIAL.because("the token has just expired or been revoked");
            }
            String secret = "partita_" + ClusterSecrets.randomSecret();
            long now = clock.getAsLong();
            AccessToken token = new AccessToken(
                    hash(secret), name, owner, readOnly, now, expiresAt, maker == null ? null : maker.sha256());
            return queryPool
                    .update(
                            """
                        WITH expired AS (DELETE FROM partita.tokens WHERE expires_at <= to_timestamp($7::int8))
                        INSERT INTO partita.tokens (sha256, name, username, groups, host, read_only, created_at, expires_at, made_by)
                        VALUES ($1, $2, $3, $4, $5, $6, to_timestamp($7::int8), to_timestamp($8::int8), $9)""",
                            Tuple.of(
                                    token.sha256(),
                                    name,
                                    owner.user(),
                                    owner.groups().toArray(String[]::new),
                                    owner.host(),
                                    readOnly,
                                    now,
                                    expiresAt,
                                    token.madeBy()))
                    .map(stored -> {
                        byHash.values().removeIf(old -> !old.isValidAt(now));
                        byHash.put(token.sha256(), token);
                        return token.info(secret);
                    });
        });
    }

    /** Returns all the tokens that were revoked: this one, and those that it created directly or indirectly. */
    public Future<List<AccessToken>> revoke(AccessToken token) {
        return serializer.submit(() -> queryPool
                .update("DELETE FROM partita.tokens WHERE sha256 = $1", Tuple.of(token.sha256()))
                .map(deleted -> {
                    Map<String, AccessToken> gone = new LinkedHashMap<>();
                    byHash.forEach((hash, each) -> {
                        if (hash.equals(token.sha256()) || gone.containsKey(each.madeBy())) {
                            gone.put(hash, each);
                        }
                    });
                    gone.keySet().forEach(byHash::remove);
                    return List.copyOf(gone.values());
                }));
    }

    public Future<Void> revokeMadeOn(String host) {
        return serializer.submit(() -> queryPool
                .update("DELETE FROM partita.tokens WHERE lower(host) = lower($1)", Tuple.of(host))
                .onSuccess(deleted ->
                        byHash.values().removeIf(token -> token.owner().host().equalsIgnoreCase(host)))
                .mapEmpty());
    }

    /** Secrets are hashed here, so that none reaches the database or its log. */
    public static String hash(String secret) {
        return DigestUtils.sha256Hex(secret);
    }

    private void checkLimitAndName(String user, @Nullable String name) {
        List<AccessToken> own =
                validTokens().filter(token -> token.isOwnedBy(user)).toList();
        if (own.size() >= InputLimit.TOKENS.max()) {
            throw InputLimit.TOKENS.refusal().because("revoke some with 'partita token revoke'");
        }
        if (name != null && own.stream().anyMatch(token -> name.equals(token.name()))) {
            throw ErrorCode.TOKEN_EXISTS.about(name);
        }
    }

    private static AccessToken token(Row row) {
        AuthenticatedCaller owner =
                new AuthenticatedCaller(row.getString(2), List.of(row.getArrayOfStrings(3)), row.getString(4));
        return new AccessToken(
                row.getString(0),
                row.getString(1),
                owner,
                row.getBoolean(5),
                row.getLong(6),
                row.getLong(7),
                row.getString(8));
    }
}
