package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host that has joined the cluster. Times are seconds since 1970.
 *
 * @param isServer whether a server has run there, in which case it may speak for any node or scheduler
 * @param nodes those whose moms are connected from it
 */
public record HostInfo(
        String name,
        boolean isServer,
        long joinedAt,
        @Nullable Long revokedAt,
        List<String> nodes) {
    /** In order of name. */
    public record All(List<HostInfo> hosts) {}

    /** What a host gets for joining: the server's name, and a credential that is told only once. */
    public record Welcome(String server, String credential) {}
}
