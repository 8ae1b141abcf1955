package org.partita.server.state.writer;

import org.partita.core.attribute.Role;
import org.partita.core.state.ClusterState;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ServerIdentity;

/** The committed state and the server's clock, for code that runs no command. Use it on the writer's thread only. */
public interface ReadView {
    /** Returns the read view, which is the committed state. It stays readable during a database outage. */
    ClusterState view();

    ServerIdentity serverIdentity();

    /** Returns the caller's role according to the read view. */
    default Role roleOf(AuthenticatedCaller caller) {
        return serverIdentity().roleOf(view().server(), caller);
    }

    long now();

    long epoch();

    /** Returns the revision of the last change in the read view. */
    long revision();

    boolean isWritable();

    /**
     * Call this before a change that bypasses the writer, because a server that has lost its lease must not make that
     * either.
     */
    void requireWritable();

    /**
     * Returns the time since which this server has been active without a pause or a clock step, or the current time if
     * it is not active.
     */
    long activeSince();
}
