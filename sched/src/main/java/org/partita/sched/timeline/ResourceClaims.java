package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.job.Placement;
import org.partita.core.value.Resources;

/** What one job takes from each capacity profile. It is filled once, before it becomes part of a span. */
public final class ResourceClaims {
    private final Map<CapacityProfile, ResourceVector> byProfile = new LinkedHashMap<>(4);
    private final List<NodeSlot> nodeSlots = new ArrayList<>(1);
    private final List<HostSlots> hosts = new ArrayList<>(1);
    private boolean excludesHosts;

    public void addNodeSlot(NodeSlot nodeSlot, Resources taken, Placement.Exclusion exclusion) {
        addNodeSlot(nodeSlot, taken, ResourceDimensions.sharingUnitsOnNode(exclusion));
    }

    void addNodeSlot(NodeSlot nodeSlot, Resources taken, long sharingUnits) {
        if (add(
                nodeSlot.profile(),
                nodeSlot.dimensions().vectorOf(unclaimedSharingUnits(nodeSlot.profile(), sharingUnits), taken))) {
            nodeSlots.add(nodeSlot);
        }
        if (nodeSlot.kind() instanceof SlotKind.Reserved reserved) {
            // Resources that the reservation did not request come from the node as a whole.
            addNodeSlot(reserved.whole(), taken.except(reserved.share()), 0);
        }
    }

    public void addHost(HostSlots host, Placement.Exclusion exclusion) {
        excludesHosts |= exclusion == Placement.Exclusion.HOST;
        if (add(
                host.profile(),
                new ResourceVector(
                        unclaimedSharingUnits(host.profile(), ResourceDimensions.sharingUnitsOnHost(exclusion))))) {
            hosts.add(host);
        }
    }

    public void addPool(ResourcePool pool, Resources pooled) {
        add(pool.profile(), pool.vectorOf(pooled));
    }

    public void addLimitUse(TrackedRunLimit.LimitUse limitUse) {
        add(limitUse.limit().profile(), limitUse.amounts());
    }

    public boolean fitsDuring(TimeWindow window) {
        return byProfile.entrySet().stream()
                .allMatch(claim -> claim.getKey().freeDuring(window).covers(claim.getValue()));
    }

    /**
     * Returns whether a future reservation uses any of the same nodes or pools. Such claims must be planned with their
     * hard walltime.
     */
    public boolean overlapsReservations() {
        return byProfile.keySet().stream().anyMatch(CapacityProfile::isReserved);
    }

    /** Returns whether any profile that these claims use has more in use now than its capacity. */
    public boolean isOversubscribed() {
        return byProfile.keySet().stream()
                .anyMatch(profile -> profile.freeDuring(TimeWindow.PRESENT).hasNegative());
    }

    /**
     * Returns when a top job or a reservation next starts on any of the claimed profiles, or Long.MAX_VALUE if none
     * does.
     */
    public long firstStartFrom(long time) {
        return byProfile.keySet().stream()
                .mapToLong(profile -> profile.firstStartFrom(time))
                .reduce(Long.MAX_VALUE, Math::min);
    }

    /** Returns the guests on the claimed nodes, and on the hosts that are claimed exclusively. */
    public Stream<GuestJob> guests() {
        return (excludesHosts ? hosts.stream().flatMap(host -> host.nodeSlots().stream()) : nodeSlots.stream())
                .flatMap(nodeSlot -> nodeSlot.guests().stream());
    }

    /** Returns the claimed nodes that are not fully powered on. */
    public Stream<NodeSlot> poweredOffSlots() {
        return nodeSlots.stream().filter(NodeSlot::isPoweredOff);
    }

    /** Returns whether guests must leave, or nodes must power on, before these claims can be met. */
    public boolean needsRecallOrWake() {
        return guests().findAny().isPresent() || poweredOffSlots().findAny().isPresent();
    }

    public boolean isEmpty() {
        return byProfile.values().stream().allMatch(ResourceVector::isZero);
    }

    /** Returns whether both claims use the same node, pool or limit. */
    public boolean overlaps(ResourceClaims other) {
        return !Collections.disjoint(byProfile.keySet(), other.byProfile.keySet());
    }

    /** The top jobs and reservations that leave too little for these claims during a window. */
    public LongStream bookingsInTheWay(TimeWindow window) {
        return byProfile.entrySet().stream()
                .flatMapToLong(claim -> claim.getKey().jobsDelayedBy(claim.getValue(), window));
    }

    /** Visits the nodes that may have more free in a window that starts when these claims end. */
    public void forEachFreedSlot(TimeWindow window, Consumer<NodeSlot> action) {
        nodeSlots.forEach(action);
        for (HostSlots host : hosts) {
            if (excludesHosts
                    || host.profile().freeDuring(window).equals(host.profile().capacity())) {
                host.nodeSlots().forEach(action);
            }
        }
    }

    Map<CapacityProfile, ResourceVector> byProfile() {
        return byProfile;
    }

    List<NodeSlot> nodeSlots() {
        return nodeSlots;
    }

    /**
     * Caps the sharing units at what this job has not yet claimed, so that its exclusive chunks do not exclude each
     * other.
     */
    private long unclaimedSharingUnits(CapacityProfile profile, long sharingUnits) {
        ResourceVector claimed = byProfile.get(profile);
        return claimed == null
                ? sharingUnits
                : Math.min(
                        sharingUnits, ResourceDimensions.ALL_SHARING_UNITS - claimed.get(ResourceDimensions.SHARING));
    }

    private boolean add(CapacityProfile profile, ResourceVector amounts) {
        int before = byProfile.size();
        byProfile.merge(profile, amounts, ResourceVector::plus);
        return byProfile.size() > before;
    }
}
