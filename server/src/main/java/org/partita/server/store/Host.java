package org.partita.server.store;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Sched;
import org.partita.core.home.ThisHost;
import org.partita.core.job.Placement;

/**
 * A machine with a credential of its own.
 *
 * @param sha256 of its credential
 * @param isServer whether a server has run there. It has had the database then, so there is nothing to keep from it
 */
public record Host(
        String name,
        String sha256,
        boolean isServer,
        long joinedAt,
        @Nullable Long revokedAt) {
    public boolean isRevoked() {
        return revokedAt != null;
    }

    public boolean mayGoBy(String claimed) {
        return isServer || name.equalsIgnoreCase(claimed);
    }

    /** Its node has its name, and its vnodes are NAME[0], NAME[1] and so on. */
    public boolean mayRunMom(String node, Hardware hardware) {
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
