package org.partita.sched.explain;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.partita.core.fit.Reason;
import org.partita.core.request.Place;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;
import org.partita.sched.place.ChunkGroup;
import org.partita.sched.place.NodeAvailability;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.ResourceDimensions;

/**
 * Finds a consumable resource of which the nodes have too little free for a job. Sums are cached, so the availability
 * must not change.
 */
final class ShortageExplainer {
    private record Key(BitSet scope, boolean byHost) {}

    private final ResourceDimensions dimensions;
    private final NodeAvailability availability;
    private final Map<Key, FreeResourceSummary> summaries = new HashMap<>();

    ShortageExplainer(ResourceDimensions dimensions, NodeAvailability availability) {
        this.dimensions = dimensions;
        this.availability = availability;
    }

    /**
     * Reports a chunk that is larger than what any node has free, or a total that is larger than what all nodes have
     * free. Either proves that the job does not fit.
     */
    Optional<Reason> explain(ResourceDemand demand) {
        for (ChunkGroup group : demand.chunkGroups()) {
            Optional<Reason> shortfall = shortfall(group.taken(), summary(group.matchingNodes(), false)::mostFree);
            if (shortfall.isPresent()) {
                return shortfall;
            }
        }
        boolean packed = demand.arrangement() == Place.Arrangement.PACK;
        FreeResourceSummary summary = summary(demand.matchingNodes(), packed);
        return shortfall(demand.totalResources(), packed ? summary::mostFree : dimension -> summary.total());
    }

    /** Whether a job needs a CPU and none of its nodes has one free. */
    boolean isOutOfCpus(ResourceDemand demand) {
        return demand.totalResources().amount(BuiltInResources.NCPUS) > 0
                && summary(demand.matchingNodes(), false).total().free().get(dimensions.indexOf(BuiltInResources.NCPUS))
                        == 0;
    }

    private Optional<Reason> shortfall(Resources taken, IntFunction<FreeResourceSummary.Totals> totalsByDimension) {
        for (Map.Entry<String, Value> entry : taken.values().entrySet()) {
            int dimension = dimensions.indexOf(entry.getKey());
            FreeResourceSummary.Totals totals = totalsByDimension.apply(dimension);
            if (entry.getValue() instanceof Quantity asked
                    && asked.amount() > totals.free().get(dimension)) {
                return Optional.of(new Reason.Insufficient(
                        Reason.Level.NODE,
                        entry.getKey(),
                        asked,
                        asked.withAmount(totals.free().get(dimension)),
                        asked.withAmount(totals.capacity().get(dimension))));
            }
        }
        return Optional.empty();
    }

    private FreeResourceSummary summary(BitSet scope, boolean byHost) {
        return summaries.computeIfAbsent(
                new Key(scope, byHost), key -> new FreeResourceSummary(dimensions, availability, scope, byHost));
    }
}
