package org.partita.sched.explain;

import java.util.BitSet;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.sched.place.EligibleNodes;
import org.partita.sched.place.NodeAvailability;
import org.partita.sched.place.PlacementFinder;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.NodeIndex;

/** Explains why a set of nodes cannot satisfy a demand during a time window. */
public final class MisfitExplainer {
    private MisfitExplainer() {}

    public static Reason explain(
            NodeIndex nodeIndex,
            EligibleNodes eligibleNodes,
            BitSet allowed,
            ResourceDemand demand,
            NodeAvailability availability) {
        PlacementFinder idle = PlacementFinder.whenIdle(nodeIndex, nodeSlot -> true);
        return new MismatchExplainer(nodeIndex, eligibleNodes)
                .explain(allowed, demand)
                .or(() -> new ShortageExplainer(nodeIndex.dimensions(), idle.availability()).explain(demand))
                .or(() -> idle.isProvenUnplaceable(demand)
                        ? Optional.of(ReasonCode.TOO_FEW_NODES.reason())
                        : Optional.empty())
                .or(() -> new ShortageExplainer(nodeIndex.dimensions(), availability).explain(demand))
                .orElse(ReasonCode.TOO_FEW_FREE_NODES.reason());
    }
}
