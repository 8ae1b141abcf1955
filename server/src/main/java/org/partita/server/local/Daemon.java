package org.partita.server.local;

import java.util.Locale;

/** A running process of a cluster. */
record Daemon(Type type, String name, ProcessHandle process) {
    /** In the order in which they are listed and stopped: the server first, so that it starts nothing anew. */
    enum Type {
        SERVER,
        SCHED,
        AGENT,
        MOM,
        POSTGRES;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
