package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * A host that has joined the cluster. Times are seconds since 1970.
 *
 * @param isServer whether a server has run on the host, in which case it may act for any node or scheduler
 * @param nodes the nodes whose moms are connected from the host
 */
@ApiSchema(name = "HostInfo", description = "A host that has joined the cluster. Times are seconds since 1970.")
public record HostInfo(
        String name,
        boolean isServer,
        long joinedAt,
        @Nullable Long revokedAt,
        List<String> nodes) {
    @ApiSchema(name = "HostInfoAll", description = "The hosts of the cluster, in order of name.")
    public record Listing(List<HostInfo> hosts) {}

    @ApiSchema(
            name = "HostInfoWelcome",
            description = "What a host gets for joining: the server's name, and a credential that is told only once.")
    public record JoinResponse(String server, String credential) {}
}
