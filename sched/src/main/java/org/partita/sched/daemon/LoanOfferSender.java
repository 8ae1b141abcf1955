package org.partita.sched.daemon;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.partita.core.wire.FromSched;

/**
 * Tells the server which nodes are on offer to other partitions, by sending the difference from the set that was last
 * sent.
 */
final class LoanOfferSender {
    private final Consumer<FromSched> server;
    private Set<String> sent = Set.of();

    LoanOfferSender(Consumer<FromSched> server) {
        this.server = server;
    }

    void update(Set<String> nodes) {
        List<String> offered =
                nodes.stream().filter(node -> !sent.contains(node)).toList();
        List<String> withdrawn =
                sent.stream().filter(node -> !nodes.contains(node)).toList();
        if (!offered.isEmpty() || !withdrawn.isEmpty()) {
            server.accept(new FromSched.LoanOfferChange(offered, withdrawn));
        }
        sent = nodes;
    }

    /** Forgets what was sent, because the server drops all offers when the connection closes. */
    void reset() {
        sent = Set.of();
    }
}
