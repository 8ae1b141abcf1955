package org.partita.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Tuple;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.partita.server.machine.Caller;

/** Bearer tokens. Only their hashes are stored. */
public final class Tokens {
    private static final int SECRET_BYTES = 32;

    private final Queries queries;
    private final SecureRandom random = new SecureRandom();

    public Tokens(Queries queries) {
        this.queries = queries;
    }

    public Future<String> create(Caller caller) {
        byte[] secret = new byte[SECRET_BYTES];
        random.nextBytes(secret);
        String token = "partita_" + HexFormat.of().formatHex(secret);
        return queries.run(
                        "INSERT INTO partita.tokens (sha256, username, groups, host) VALUES ($1, $2, $3, $4)",
                        Tuple.of(hash(token), caller.user(), caller.groups().toArray(String[]::new), caller.host()))
                .map(token);
    }

    public Future<Optional<Caller>> owner(String token) {
        return queries.first(
                "SELECT username, groups, host FROM partita.tokens WHERE sha256 = $1",
                Tuple.of(hash(token)),
                row -> new Caller(row.getString(0), List.of(row.getArrayOfStrings(1)), row.getString(2)));
    }

    /** Hashed here, so that no token reaches the database or its log. */
    public static Buffer hash(String token) {
        try {
            return Buffer.buffer(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
