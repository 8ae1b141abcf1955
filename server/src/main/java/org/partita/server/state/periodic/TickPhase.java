package org.partita.server.state.periodic;

/** When a periodic task runs. Each second the phases run in this order, and their tasks in the order of the features. */
public enum TickPhase {
    /** Runs on every server, even a standby. The lease is renewed here, before anything depends on it. */
    ALWAYS,
    /**
     * Runs on the active server. One that has lost the database still counts as active, because it may be the only one
     * that can report that. The later phases need the database too.
     */
    WHILE_ACTIVE,
    /** Measures the past second, before this tick changes anything. */
    MEASURE,
    /** Makes the changes whose time has come, such as the start of a reservation. */
    DEADLINES,
    /** Acts on the state as the deadlines have left it. Most tasks belong here. */
    FOLLOW_UP
}
