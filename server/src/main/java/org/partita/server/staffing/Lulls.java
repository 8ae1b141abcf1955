package org.partita.server.staffing;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** How long each of some things has been quiet. A new server counts from nothing. */
final class Lulls {
    private final Map<String, Long> since = new HashMap<>();

    /** A lull begins with the first such question. */
    long secondsOf(String name, long now) {
        return now - since.computeIfAbsent(name, absent -> now);
    }

    void end(String name) {
        since.remove(name);
    }

    void keepOnly(Collection<String> names) {
        since.keySet().retainAll(Set.copyOf(names));
    }
}
