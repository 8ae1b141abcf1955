package org.partita.server.partition;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Measures how long each of several named things has been idle. A new server starts counting from zero. */
final class IdleTimers {
    private final Map<String, Long> since = new HashMap<>();

    /** The first call after a reset starts the timer. */
    long idleSeconds(String name, long now) {
        return now - since.computeIfAbsent(name, absent -> now);
    }

    void reset(String name) {
        since.remove(name);
    }

    void retainOnly(Collection<String> names) {
        since.keySet().retainAll(Set.copyOf(names));
    }
}
