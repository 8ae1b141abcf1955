package org.partita.sched.simulate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.partita.sched.view.View;

/** Stands in for the server in passing on which nodes each scheduler lends. */
final class Offers {
    private final List<View> views;
    private final Map<String, Set<String>> bySched = new HashMap<>();
    private boolean grown;

    Offers(List<View> views) {
        this.views = views;
    }

    boolean has(String node) {
        return bySched.values().stream().anyMatch(nodes -> nodes.contains(node));
    }

    void replace(String sched, Set<String> nodes) {
        Set<String> before = Objects.requireNonNullElse(bySched.put(sched, nodes), Set.of());
        for (View view : views) {
            before.stream().filter(node -> !nodes.contains(node)).forEach(node -> view.offer(node, false));
            nodes.forEach(node -> view.offer(node, true));
        }
        grown |= !before.containsAll(nodes);
    }

    /** Whether a node has come on offer since this was last asked. */
    boolean haveGrown() {
        boolean result = grown;
        grown = false;
        return result;
    }
}
