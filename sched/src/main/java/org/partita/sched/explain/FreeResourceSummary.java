package org.partita.sched.explain;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.partita.sched.place.NodeAvailability;
import org.partita.sched.timeline.HostSlots;
import org.partita.sched.timeline.ResourceDimensions;
import org.partita.sched.timeline.ResourceVector;

/** Summarises what a set of nodes has free: in total, and on the node or host that has the most of each resource. */
final class FreeResourceSummary {
    /** The free amounts, and the capacity that they are part of. */
    record Totals(ResourceVector free, ResourceVector capacity) {
        Totals plus(Totals other) {
            return new Totals(free.saturatingPlus(other.free), capacity.saturatingPlus(other.capacity));
        }
    }

    private final Totals[] mostFree;
    private Totals total;

    FreeResourceSummary(ResourceDimensions dimensions, NodeAvailability availability, BitSet scope, boolean byHost) {
        ResourceVector zero = dimensions.zero();
        total = new Totals(zero, zero);
        mostFree = new Totals[zero.size()];
        Arrays.fill(mostFree, total);
        Map<HostSlots, Totals> hosts = new HashMap<>();
        availability.nodeSlots(scope).forEach(nodeSlot -> {
            Totals totals = new Totals(
                    availability.free(nodeSlot).saturatingPlus(zero),
                    nodeSlot.profile().capacity());
            total = total.plus(totals);
            updateMostFree(byHost ? hosts.merge(nodeSlot.host(), totals, Totals::plus) : totals);
        });
    }

    Totals total() {
        return total;
    }

    Totals mostFree(int dimension) {
        return mostFree[dimension];
    }

    private void updateMostFree(Totals totals) {
        for (int i = 0; i < mostFree.length; i++) {
            int freer = Long.compare(totals.free().get(i), mostFree[i].free().get(i));
            if (freer > 0
                    || (freer == 0
                            && totals.capacity().get(i) > mostFree[i].capacity().get(i))) {
                mostFree[i] = totals;
            }
        }
    }
}
