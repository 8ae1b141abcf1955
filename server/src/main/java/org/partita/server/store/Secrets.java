package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.home.PbsConf;
import org.partita.core.link.Way;
import org.partita.server.trust.ClusterCa;

/**
 * What every server of a cluster knows, and no other host. Each is made by the first server that needs it.
 *
 * @param jobKey signs jobs' tokens
 * @param ca absent if the server has no TLS
 */
public record Secrets(String jobKey, @Nullable ClusterCa ca) {
    private static final int RANDOM_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    public static Future<Secrets> load(Queries queries, PbsConf conf) {
        return obtain(queries, "job_tokens", Secrets.random())
                .compose(jobKey -> Way.isSecure(conf.url())
                        ? obtain(queries, "ca", ClusterCa.create(conf.server(), Instant.now()))
                                .map(text -> new Secrets(jobKey, ClusterCa.parse(text)))
                        : Future.succeededFuture(new Secrets(jobKey, null)));
    }

    public static String random() {
        byte[] bytes = new byte[RANDOM_BYTES];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Answers with the stored value, which is the given one only if there was none. */
    private static Future<String> obtain(Queries queries, String name, String fresh) {
        return queries.first("""
                INSERT INTO partita.secrets (name, value) VALUES ($1, $2)
                ON CONFLICT (name) DO UPDATE SET value = secrets.value RETURNING value""", Tuple.of(name, fresh), row -> row.getString(0))
                .map(Optional::orElseThrow);
    }

    @Override
    public String toString() {
        return "Secrets";
    }
}
