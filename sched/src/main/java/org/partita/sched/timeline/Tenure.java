package org.partita.sched.timeline;

import java.util.Arrays;
import org.partita.core.value.Resources;

/** On what terms a berth stands for its node. */
public sealed interface Tenure {
    Tenure OWN = new Own();
    Tenure BORROWED = new Borrowed();

    /** The node as its own partition has it. */
    record Own() implements Tenure {}

    /** The node as other partitions have it while it is on offer. Only guests count on it. */
    record Borrowed() implements Tenure {}

    /**
     * What a running reservation has of the node.
     *
     * @param whole the node's own berth, on which the share is one span
     */
    record Reserved(String queue, Resources share, Berth whole) implements Tenure {

        /** The share is the smaller by what others still hold of it, as a job that is being ended may. */
        Amounts free(Amounts ofShare, Amounts ofWhole) {
            long[] free = new long[ofShare.size()];
            Arrays.setAll(free, ofWhole::get);
            free[Dimensions.SEATS] = ofWhole.get(Dimensions.SEATS) < 0 ? 0 : ofShare.get(Dimensions.SEATS);
            for (String name : share.values().keySet()) {
                int dimension = whole.dimensions().indexOf(name);
                if (dimension > Dimensions.SEATS) {
                    free[dimension] = ofShare.get(dimension) + Math.min(0, ofWhole.get(dimension));
                }
            }
            return new Amounts(free);
        }
    }
}
