package org.partita.sched.timeline;

import java.util.Arrays;
import org.partita.core.value.Resources;

/** Says for whom a node slot represents its node: the owning partition, borrowers or a reservation. */
public sealed interface SlotKind {
    SlotKind OWN = new Own();
    SlotKind BORROWED = new Borrowed();

    /** The node as its own partition uses it. */
    record Own() implements SlotKind {}

    /** The node as other partitions use it while it is on offer. Only guests are counted on this slot. */
    record Borrowed() implements SlotKind {}

    /**
     * A running reservation's share of the node.
     *
     * @param whole the node's own slot, on which the share is one span
     */
    record Reserved(String queue, Resources share, NodeSlot whole) implements SlotKind {

        /**
         * Returns what is free in the share. It is reduced by what other jobs still hold of it, as a job that is being
         * ended may.
         */
        ResourceVector free(ResourceVector ofShare, ResourceVector ofWhole) {
            long[] free = new long[ofShare.size()];
            Arrays.setAll(free, ofWhole::get);
            free[ResourceDimensions.SHARING] =
                    ofWhole.get(ResourceDimensions.SHARING) < 0 ? 0 : ofShare.get(ResourceDimensions.SHARING);
            for (String name : share.values().keySet()) {
                int dimension = whole.dimensions().indexOf(name);
                if (dimension > ResourceDimensions.SHARING) {
                    free[dimension] = ofShare.get(dimension) + Math.min(0, ofWhole.get(dimension));
                }
            }
            return new ResourceVector(free);
        }
    }
}
