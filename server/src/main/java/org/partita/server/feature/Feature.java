package org.partita.server.feature;

/**
 * The one class by which a feature's package plugs into the server. Its constructor takes the ports and the other
 * features' services that it needs, and its public fields are the services that it offers.
 */
public interface Feature {
    /** Hands over the observers and periodic tasks that do no I/O of their own. The simulation runs these too. */
    default void register(ServerKernel kernel) {}

    /** Hands over the routes, and whatever else needs the network, files or SQL. Only the daemon calls this. */
    default void registerIo(ServerKernel kernel, DaemonResources daemon) {}
}
