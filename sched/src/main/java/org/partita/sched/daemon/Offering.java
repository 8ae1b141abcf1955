package org.partita.sched.daemon;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.partita.core.wire.FromSched;

/** Tells the server how the nodes on offer differ from those that it knows of. */
final class Offering {
    private final Consumer<FromSched> server;
    private Set<String> sent = Set.of();

    Offering(Consumer<FromSched> server) {
        this.server = server;
    }

    void offer(Set<String> nodes) {
        List<String> offered =
                nodes.stream().filter(node -> !sent.contains(node)).toList();
        List<String> withdrawn =
                sent.stream().filter(node -> !nodes.contains(node)).toList();
        if (!offered.isEmpty() || !withdrawn.isEmpty()) {
            server.accept(new FromSched.Lend(offered, withdrawn));
        }
        sent = nodes;
    }

    /** No offer outlives its connection. */
    void abandon() {
        sent = Set.of();
    }
}
