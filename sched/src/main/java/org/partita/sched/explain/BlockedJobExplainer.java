package org.partita.sched.explain;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.request.Place;
import org.partita.sched.place.NodeAvailability;
import org.partita.sched.place.PlacementFinder;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.ResourceDimensions;
import org.partita.sched.timeline.TimeWindow;

/**
 * Explains what keeps a job from starting now when it could start later. The timeline must not change while this object
 * is in use.
 */
public final class BlockedJobExplainer {
    private record SharingKey(BitSet scope, Place place) {}

    private final List<Long> topJobs;
    private final PlacementFinder finder;
    private final NodeAvailability present;
    private final ShortageExplainer shortages;
    private final Map<SharingKey, Boolean> sharingConflicts = new HashMap<>();

    /** Takes the top jobs in the order in which they were planned. */
    public BlockedJobExplainer(ResourceDimensions dimensions, PlacementFinder atPresent, List<Long> topJobs) {
        this.topJobs = topJobs;
        finder = atPresent;
        present = atPresent.availability();
        shortages = new ShortageExplainer(dimensions, present);
    }

    /** Explains a job that did not fit during a window. */
    public Reason explain(ResourceDemand demand, TimeWindow window) {
        return demand.exceededLimit()
                .or(demand::poolShortfall)
                .or(() -> shortages.isOutOfCpus(demand)
                        ? Optional.of(ReasonCode.TOO_FEW_FREE_NODES.reason())
                        : shortages.explain(demand))
                .or(() -> topJobInTheWay(demand, window))
                .or(() -> !demand.placementSets().isEmpty() && finder.canPlace(demand.withinSets(List.of()))
                        ? Optional.of(ReasonCode.SETS_BUSY.reason())
                        : Optional.empty())
                .orElseGet(() -> (hasSharingConflict(demand) ? ReasonCode.NODES_IN_USE : ReasonCode.TOO_FEW_FREE_NODES)
                        .reason());
    }

    private Optional<Reason> topJobInTheWay(ResourceDemand demand, TimeWindow window) {
        return finder.find(demand)
                .flatMap(fit ->
                        fit.claims().bookingsInTheWay(window).boxed().min(Comparator.comparingInt(topJobs::indexOf)))
                .map(number -> topJobs.contains(number)
                        ? new Reason.DelaysTopJob(number)
                        : new Reason.DelaysReservation(number));
    }

    private boolean hasSharingConflict(ResourceDemand demand) {
        return sharingConflicts.computeIfAbsent(
                new SharingKey(demand.matchingNodes(), demand.place()),
                key -> present.nodeSlots(key.scope())
                        .anyMatch(nodeSlot -> !present.hasSharingUnits(nodeSlot, key.place())));
    }
}
