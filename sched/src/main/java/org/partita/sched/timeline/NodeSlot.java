package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.PowerState;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Placement;
import org.partita.core.request.Place;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;

/**
 * A node as the planner sees it. Every node has its own slot, plus one for each running reservation on it and one for
 * borrowers if it can be lent.
 */
public final class NodeSlot {
    private final int index;
    private final Node node;
    private final Resources available;
    private final HostSlots host;
    private final ResourceDimensions dimensions;
    private final CapacityProfile profile;
    private final Node.Sharing sharing;
    private final SlotKind kind;
    private final List<GuestJob> guests = new ArrayList<>(0);
    private boolean usable;
    private PowerState.Phase powerPhase = PowerState.Phase.AWAKE;

    NodeSlot(int index, Node node, SlotKind kind, HostSlots host, ResourceDimensions dimensions) {
        this.index = index;
        this.node = node;
        this.host = host;
        this.kind = kind;
        this.dimensions = dimensions;
        available = node.available();
        profile = new CapacityProfile(dimensions.vectorOf(
                ResourceDimensions.ALL_SHARING_UNITS,
                kind instanceof SlotKind.Reserved reserved ? reserved.share().withDefaults(available) : available));
        sharing = node.settings().get(Node.SHARING);
    }

    /** Returns the slot's position in the order in which nodes are filled. */
    public int index() {
        return index;
    }

    /** Returns the node as it was when the index was built. Use {@link #isUsable} for its current state. */
    public Node node() {
        return node;
    }

    public Resources available() {
        return available;
    }

    public HostSlots host() {
        return host;
    }

    public CapacityProfile profile() {
        return profile;
    }

    public SlotKind kind() {
        return kind;
    }

    /** Returns what the slot has free, given a function that tells what any capacity profile has free. */
    public ResourceVector free(Function<CapacityProfile, ResourceVector> freeOf) {
        ResourceVector own = freeOf.apply(profile);
        return kind instanceof SlotKind.Reserved reserved
                ? reserved.free(own, freeOf.apply(reserved.whole().profile()))
                : own;
    }

    /** Returns whether a top job is booked on this slot. */
    public boolean isBooked() {
        return profile.isBooked();
    }

    /**
     * Ranks how disruptive it is to use this slot. From lowest to highest, it takes nothing, a wait for the node to
     * power on, a wait for guests that are leaving, or an eviction.
     */
    public int disruptionRank() {
        if (!guests.isEmpty()) {
            return guests.stream().allMatch(GuestJob::isLeaving) ? 4 : 5;
        }
        return switch (powerPhase) {
            case AWAKE -> 0;
            case WAKING -> 1;
            case ASLEEP -> 2;
            case FALLING_ASLEEP -> 3;
        };
    }

    public boolean isPoweredOff() {
        return powerPhase != PowerState.Phase.AWAKE;
    }

    List<GuestJob> guests() {
        return guests;
    }

    /** Returns whether the node is in service and, for a borrowed slot, on offer. */
    public boolean isUsable() {
        return usable;
    }

    /** A powered-off node can be booked, but no job can start on it now. */
    public boolean isUsableNow() {
        return usable && !isPoweredOff();
    }

    /** Returns what a job with this place would have exclusively if it ran here. */
    public Placement.Exclusion exclusion(Place place) {
        return NodeFit.exclusion(sharing, place);
    }

    /** The CPUs that another job could have now. */
    public long idleCpus() {
        ResourceVector free = profile.freeDuring(TimeWindow.PRESENT);
        return free.get(ResourceDimensions.SHARING) > 0 ? free.get(dimensions.indexOf(BuiltInResources.NCPUS)) : 0;
    }

    ResourceDimensions dimensions() {
        return dimensions;
    }

    void setPowerPhase(PowerState.Phase phase) {
        this.powerPhase = phase;
    }

    void setUsable(boolean usable) {
        this.usable = usable;
    }

    /**
     * Returns whether a newer record of the node is the same in everything that placement depends on, apart from its
     * state.
     */
    boolean hasSamePlacementSettings(Node other) {
        return available.equals(other.available())
                && (node.hardware() == null) == (other.hardware() == null)
                && placementSettingsOf(node).equals(placementSettingsOf(other));
    }

    private static Settings placementSettingsOf(Node node) {
        return node.settings()
                .without(Node.STATE)
                .without(Node.OFFLINE_BY)
                .without(Node.COMMENT)
                .without(Node.POWEROFF_ELIGIBLE);
    }
}
