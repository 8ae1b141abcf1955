package org.partita.local;

import java.util.Locale;

/** A running process of a cluster. */
record RunningDaemon(Role role, String name, ProcessHandle process) {
    /** Daemons are listed and stopped in this order. The server is first, so that it cannot restart the others. */
    enum Role {
        SERVER,
        SCHED,
        AGENT,
        MOM,
        POSTGRES;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
