package org.partita.sched.simulate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.partita.sched.view.SchedulerView;

/** Stands in for the server in telling every scheduler which nodes the others offer to lend. */
final class SimulatedLoanOffers {
    private final List<SchedulerView> views;
    private final Map<String, Set<String>> bySched = new HashMap<>();
    private boolean hasNewOffers;

    SimulatedLoanOffers(List<SchedulerView> views) {
        this.views = views;
    }

    boolean isOffered(String node) {
        return bySched.values().stream().anyMatch(nodes -> nodes.contains(node));
    }

    void replace(String sched, Set<String> nodes) {
        Set<String> before = Objects.requireNonNullElse(bySched.put(sched, nodes), Set.of());
        for (SchedulerView view : views) {
            before.stream().filter(node -> !nodes.contains(node)).forEach(node -> view.setOffered(node, false));
            nodes.forEach(node -> view.setOffered(node, true));
        }
        hasNewOffers |= !before.containsAll(nodes);
    }

    /** Whether a node has come on offer since this was last asked. */
    boolean checkAndClearNewOffers() {
        boolean result = hasNewOffers;
        hasNewOffers = false;
        return result;
    }
}
