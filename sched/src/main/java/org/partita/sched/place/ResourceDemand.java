package org.partita.sched.place;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.request.Place;
import org.partita.core.value.Resources;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.ResourceClaims;
import org.partita.sched.timeline.ResourcePool;
import org.partita.sched.timeline.ResourceVector;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.TrackedRunLimit;

/**
 * What a job needs from nodes, resource pools and run limits, regardless of its walltime. Jobs with the same needs
 * share one instance.
 */
public final class ResourceDemand {
    private final List<ChunkGroup> chunkGroups;
    private final ChunkGroup lowerBound;
    private final Place place;
    private final List<ResourcePool> pools;
    private final Resources pooled;

    private final List<TrackedRunLimit.LimitUse> limitUses;
    private final List<BitSet> placementSets;

    public ResourceDemand(
            List<ChunkGroup> chunkGroups,
            Place place,
            List<ResourcePool> pools,
            Resources pooled,
            List<TrackedRunLimit.LimitUse> limitUses) {
        this(chunkGroups, place, pools, pooled, limitUses, List.of());
    }

    private ResourceDemand(
            List<ChunkGroup> chunkGroups,
            Place place,
            List<ResourcePool> pools,
            Resources pooled,
            List<TrackedRunLimit.LimitUse> limitUses,
            List<BitSet> placementSets) {
        this.limitUses = limitUses;
        this.placementSets = placementSets;
        this.chunkGroups = chunkGroups;
        this.place = place;
        this.pools = pools;
        this.pooled = pooled;
        lowerBound = chunkGroups.size() == 1 ? chunkGroups.get(0) : lowerBoundOf(chunkGroups);
    }

    /** Returns a copy whose chunks must all lie in one of these placement sets. An empty list allows any nodes. */
    public ResourceDemand withinSets(List<BitSet> placementSets) {
        return new ResourceDemand(chunkGroups, place, pools, pooled, limitUses, placementSets);
    }

    public ResourceDemand withoutLimits() {
        return new ResourceDemand(chunkGroups, place, pools, pooled, List.of(), placementSets);
    }

    /** Returns a copy that cannot be placed, for a job that fits in no placement set. */
    public ResourceDemand unsatisfiable() {
        return withinSets(List.of(new BitSet()));
    }

    /** Returns the only possible assignment for a demand in which each chunk is pinned to one node. */
    public NodeAssignment pinnedAssignment(NodeIndex nodeIndex) {
        return new NodeAssignment(
                this,
                chunkGroups.stream()
                        .map(group -> new NodeAssignment.Pick(
                                group, nodeIndex.nodeSlot(group.matchingNodes().nextSetBit(0))))
                        .toList());
    }

    public List<BitSet> placementSets() {
        return placementSets;
    }

    public List<TrackedRunLimit.LimitUse> limitUses() {
        return limitUses;
    }

    /** Returns the first run limit that starting the job now would exceed. */
    public Optional<Reason> exceededLimit() {
        for (TrackedRunLimit.LimitUse limitUse : limitUses) {
            if (!limitUse.fits(TimeWindow.PRESENT)) {
                return Optional.of(new Reason.OverLimit(
                        limitUse.limit().quota(), limitUse.limit().inUse()));
            }
        }
        return Optional.empty();
    }

    /** Returns the chunk groups, the hardest to place first. */
    public List<ChunkGroup> chunkGroups() {
        return chunkGroups;
    }

    public Place place() {
        return place;
    }

    /**
     * A single chunk is placed the same way under every arrangement, so it gets free, which is the cheapest to search.
     */
    public Place.Arrangement arrangement() {
        return chunkCount() == 1 ? Place.Arrangement.FREE : place.arrangement();
    }

    /** The nodes that match any of its chunks. */
    public BitSet matchingNodes() {
        return lowerBound.matchingNodes();
    }

    /** Returns the consumable resources of all its chunks together. */
    public Resources totalResources() {
        Resources sum = Resources.NONE;
        for (ChunkGroup group : chunkGroups) {
            sum = sum.plus(group.taken(), group.count());
        }
        return sum;
    }

    /** Returns why the pool of its queue or of the server has too little free now, ignoring top jobs. */
    public Optional<Reason> poolShortfall() {
        return pools.stream().flatMap(pool -> pool.shortfall(pooled).stream()).findFirst();
    }

    ChunkGroup hardestGroup() {
        return chunkGroups.get(0);
    }

    /** Returns the same as {@link #totalResources}, as a vector in the node index's dimensions. */
    ResourceVector totalNeed() {
        return chunkGroups.stream()
                .map(group -> group.need().times(group.count()))
                .reduce(ResourceVector::plus)
                .orElseThrow();
    }

    int chunkCount() {
        return lowerBound.count();
    }

    /**
     * Returns a group with as many chunks as the job has, each requesting only the minimum over all its chunks. If this
     * group does not fit, the job does not fit.
     */
    ChunkGroup lowerBound() {
        return lowerBound;
    }

    public boolean fitsPools(TimeWindow window) {
        for (ResourcePool pool : pools) {
            if (!pool.hasRoom(pooled, window)) {
                return false;
            }
        }
        for (TrackedRunLimit.LimitUse limitUse : limitUses) {
            if (!limitUse.fits(window)) {
                return false;
            }
        }
        return true;
    }

    void claimPools(ResourceClaims claims) {
        pools.forEach(pool -> claims.addPool(pool, pooled));
        limitUses.forEach(claims::addLimitUse);
    }

    private static ChunkGroup lowerBoundOf(List<ChunkGroup> chunkGroups) {
        BitSet scope = new BitSet();
        chunkGroups.forEach(group -> scope.or(group.matchingNodes()));
        ResourceVector need = chunkGroups.stream()
                .map(ChunkGroup::need)
                .reduce(ResourceVector::min)
                .orElseThrow();
        return new ChunkGroup(
                chunkGroups.stream().mapToInt(ChunkGroup::count).sum(),
                Resources.NONE,
                need,
                Resources.NONE,
                scope,
                List.of());
    }
}
