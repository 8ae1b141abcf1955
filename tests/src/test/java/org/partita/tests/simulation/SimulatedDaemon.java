package org.partita.tests.simulation;

/** A simulated mom or scheduler process, which connects to the server. */
interface SimulatedDaemon {
    void connect(SimulatedServer instance);

    /** Returns the daemon's latest connection. */
    InMemoryLink<?, ?> link();

    /** Restarts the daemon with its memory lost. It does not reconnect by itself. */
    void crash();
}
