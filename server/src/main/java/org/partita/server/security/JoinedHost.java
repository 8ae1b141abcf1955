package org.partita.server.security;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.Sched;
import org.partita.core.home.ThisHost;
import org.partita.core.job.Placement;

/**
 * A host that has joined the cluster and has a credential of its own.
 *
 * @param sha256 the hash of its credential
 * @param isServer whether a server has run there. Such a host has had access to the database, so it is not restricted
 */
public record JoinedHost(
        String name,
        String sha256,
        boolean isServer,
        long joinedAt,
        @Nullable Long revokedAt) {
    public boolean isRevoked() {
        return revokedAt != null;
    }

    public boolean mayUseName(String claimed) {
        return isServer || name.equalsIgnoreCase(claimed);
    }

    /** The node must have the host's name, and its vnodes must be NAME[0], NAME[1] and so on. */
    public boolean mayRunMom(String node, NodeHardware hardware) {
        return isServer
                || Stream.concat(
                                Stream.of(node, hardware.host()),
                                hardware.vnodeNames().stream().map(Placement::momOf))
                        .allMatch(name::equals);
    }

    public boolean mayRun(Sched sched) {
        return isServer
                || sched.settings()
                        .find(Sched.HOST)
                        .map(ThisHost::shortName)
                        .filter(name::equalsIgnoreCase)
                        .isPresent();
    }
}
