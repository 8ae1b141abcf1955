package org.partita.server.security;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.home.PbsConf;
import org.partita.core.link.ServerEndpoint;
import org.partita.server.security.tls.ClusterCa;
import org.partita.server.store.QueryPool;

/**
 * The secrets that all servers of a cluster share, and that no other host has. Each is created by the first server that
 * needs it.
 *
 * @param jobKey the key that signs job tokens
 * @param ca null if the server has no TLS
 */
public record ClusterSecrets(String jobKey, @Nullable ClusterCa ca) {
    private static final int RANDOM_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    public static Future<ClusterSecrets> load(QueryPool queryPool, PbsConf conf) {
        return getOrStore(queryPool, "job_tokens", ClusterSecrets.randomSecret())
                .compose(jobKey -> ServerEndpoint.isSecure(conf.url())
                        ? getOrStore(queryPool, "ca", ClusterCa.create(conf.server(), Instant.now()))
                                .map(text -> new ClusterSecrets(jobKey, ClusterCa.parse(text)))
                        : Future.succeededFuture(new ClusterSecrets(jobKey, null)));
    }

    public static String randomSecret() {
        byte[] bytes = new byte[RANDOM_BYTES];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Returns the stored value. The given value is stored only if there was none. */
    private static Future<String> getOrStore(QueryPool queryPool, String name, String fresh) {
        return queryPool
                .first("""
                INSERT INTO partita.secrets (name, value) VALUES ($1, $2)
                ON CONFLICT (name) DO UPDATE SET value = secrets.value RETURNING value""", Tuple.of(name, fresh), row -> row.getString(0))
                .map(Optional::orElseThrow);
    }

    @Override
    public String toString() {
        return "Secrets";
    }
}
