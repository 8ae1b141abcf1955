package org.partita.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.TokenInfo;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.server.machine.Caller;

/**
 * Bearer tokens, of which only hashes are stored. All are in memory too, so that no request waits for the database to
 * learn its caller. It belongs to the writer's thread.
 */
public final class Tokens {

    private final Queries queries;
    private final LongSupplier clock;
    private final OneAtATime turns;
    /** Oldest first, and so each after the token that made it. */
    private final Map<String, Token> byHash = new LinkedHashMap<>();

    public Tokens(Vertx vertx, Queries queries, LongSupplier clock) {
        this.queries = queries;
        this.clock = clock;
        turns = new OneAtATime(vertx);
    }

    /** It may have expired. */
    public Optional<Token> find(String secret) {
        return Optional.ofNullable(byHash.get(hash(secret)));
    }

    public boolean isValid(Token token) {
        return byHash.containsKey(token.sha256()) && token.isValidAt(clock.getAsLong());
    }

    /** Oldest first. */
    public Stream<Token> valid() {
        long now = clock.getAsLong();
        return byHash.values().stream().filter(token -> token.isValidAt(now));
    }

    public Future<Void> load() {
        return turns.take(() -> queries.list("""
                    SELECT sha256, name, username, groups, host, read_only, extract(epoch FROM created_at)::int8,
                        extract(epoch FROM expires_at)::int8, made_by FROM partita.tokens ORDER BY position""", Tuple.tuple(), Tokens::token)
                .onSuccess(all -> {
                    byHash.clear();
                    all.forEach(token -> byHash.put(token.sha256(), token));
                })
                .mapEmpty());
    }

    /** Answers with the secret. It also deletes the tokens that have expired. */
    public Future<TokenInfo> create(
            Caller owner, @Nullable String name, boolean readOnly, @Nullable Long expiresAt, @Nullable Token maker) {
        return turns.take(() -> {
            requireRoom(owner.user(), name);
            if (maker != null && !isValid(maker)) {
                throw ErrorCode.BAD_CREDENTIAL.because("the token has just expired or been revoked");
            }
            String secret = "partita_" + Secrets.random();
            long now = clock.getAsLong();
            Token token = new Token(
                    hash(secret), name, owner, readOnly, now, expiresAt, maker == null ? null : maker.sha256());
            return queries.run(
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

    /** Answers with all that went: the token, and those that it made. */
    public Future<List<Token>> revoke(Token token) {
        return turns.take(() -> queries.run("DELETE FROM partita.tokens WHERE sha256 = $1", Tuple.of(token.sha256()))
                .map(deleted -> {
                    Map<String, Token> gone = new LinkedHashMap<>();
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
        return turns.take(() -> queries.run("DELETE FROM partita.tokens WHERE lower(host) = lower($1)", Tuple.of(host))
                .onSuccess(deleted ->
                        byHash.values().removeIf(token -> token.owner().host().equalsIgnoreCase(host)))
                .mapEmpty());
    }

    /** Hashed here, so that no token reaches the database or its log. */
    public static String hash(String secret) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    private void requireRoom(String user, @Nullable String name) {
        List<Token> own = valid().filter(token -> token.isOf(user)).toList();
        if (own.size() >= Limit.TOKENS.most()) {
            throw Limit.TOKENS.refusal().because("revoke some with 'partita token revoke'");
        }
        if (name != null && own.stream().anyMatch(token -> name.equals(token.name()))) {
            throw ErrorCode.TOKEN_EXISTS.about(name);
        }
    }

    private static Token token(Row row) {
        Caller owner = new Caller(row.getString(2), List.of(row.getArrayOfStrings(3)), row.getString(4));
        return new Token(
                row.getString(0),
                row.getString(1),
                owner,
                row.getBoolean(5),
                row.getLong(6),
                row.getLong(7),
                row.getString(8));
    }
}
