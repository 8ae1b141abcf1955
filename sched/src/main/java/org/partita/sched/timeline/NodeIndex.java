package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.fit.LoanFit;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * All node slots in the order in which they are filled, borrowed ones last, with an index of what they have free now.
 */
public final class NodeIndex {

    /**
     * A reservation's jobs, and guests, have sharing units on a host that are separate from those of the host's own
     * jobs.
     */
    private record HostKey(String name, Object occupants) {}

    private final ResourceDimensions dimensions;

    private final List<NodeSlot> nodeSlots = new ArrayList<>();
    /** Each node's own slot comes first in its list. */
    private final Map<String, List<NodeSlot>> slotsByNode = new HashMap<>();

    private final Map<HostKey, HostSlots> hosts = new HashMap<>();
    private final Set<String> inService = new HashSet<>();
    private final Set<String> offered = new HashSet<>();
    private final BitSet poweredOff = new BitSet();
    private final FreeCapacityTree free;
    private final FreeCapacityTree capacities;
    private final Optional<Comparator<NodeSlot>> orderByUse;
    private long stateChanges;

    NodeIndex(ClusterState state, TimelineOptions options) {
        NodeSortOrder order = new NodeSortOrder(options.nodeKeys(), state);
        orderByUse = order.usageComparator();
        dimensions = new ResourceDimensions(state.catalog()
                .all()
                .filter(ResourceDef::isConsumedOnNodes)
                .map(ResourceDef::name)
                .toList());

        List<Node> nodes = order.sort(state.nodes()).toList();
        nodes.forEach(node -> add(node, SlotKind.OWN));
        for (Reservation reservation : state.reservations().all()) {
            reservation
                    .reservedByNode()
                    .forEach((name, share) -> find(name)
                            .ifPresent(whole ->
                                    add(whole.node(), new SlotKind.Reserved(reservation.queue(), share, whole))));
        }
        nodes.stream()
                .filter(node -> options.borrowers().stream().anyMatch(borrower -> !borrower.equals(node.partition()))
                        && LoanFit.isLendable(state, node))
                .forEach(node -> add(node, SlotKind.BORROWED));
        nodes.stream().filter(NodeIndex::isAvailable).forEach(node -> inService.add(node.name()));
        free = new FreeCapacityTree(nodeSlots.size(), dimensions);
        capacities = free.copy();
        nodeSlots.forEach(
                nodeSlot -> capacities.set(nodeSlot.index(), nodeSlot.profile().capacity()));
        nodeSlots.forEach(this::refresh);
        nodes.forEach(this::updatePower);
    }

    public ResourceDimensions dimensions() {
        return dimensions;
    }

    public List<NodeSlot> nodeSlots() {
        return Collections.unmodifiableList(nodeSlots);
    }

    public NodeSlot nodeSlot(int index) {
        return nodeSlots.get(index);
    }

    /** Returns a node's own slot. */
    public Optional<NodeSlot> find(String node) {
        return find(node, SlotKind.OWN);
    }

    /** Returns the fill order if node_sort_key makes it depend on current use, else empty. */
    public Optional<Comparator<NodeSlot>> orderByUse() {
        return orderByUse;
    }

    /** Returns what each usable node has free now. The timeline keeps it up to date, and callers must not modify it. */
    public FreeCapacityTree freeNow() {
        return free;
    }

    public boolean hasPoweredOffNodes() {
        return !poweredOff.isEmpty();
    }

    /** Returns the powered-off nodes. They count as having nothing free now, and everything from the next second on. */
    public Stream<NodeSlot> poweredOffSlots() {
        return poweredOff.stream().mapToObj(nodeSlots::get);
    }

    /** Returns each node's capacity, whether or not it is usable. Callers must not modify it. */
    public FreeCapacityTree capacities() {
        return capacities;
    }

    /** Returns a counter that increases whenever a node becomes usable or unusable, for invalidating caches. */
    public long stateChanges() {
        return stateChanges;
    }

    /**
     * Applies a node's new state. Returns false if more than its state has changed, in which case the index must be
     * rebuilt.
     */
    public boolean updateNode(Node node) {
        if (find(node.name())
                .filter(nodeSlot -> nodeSlot.hasSamePlacementSettings(node))
                .isEmpty()) {
            return false;
        }
        setMembership(inService, node.name(), isAvailable(node));
        updatePower(node);
        return true;
    }

    /** Records whether another partition offers a node. */
    public void updateOffer(String node, boolean isOffered) {
        setMembership(offered, node, isOffered);
    }

    /**
     * Returns the claims of a reservation's chunks: the requested share on each node's own slot, and the whole node on
     * its borrowed slot.
     */
    public ResourceClaims reservationClaims(Placement placement) {
        ResourceClaims claims = new ResourceClaims();
        for (Placement.Part part : placement.parts()) {
            claim(part, SlotKind.OWN, true, claims);
            claim(part, SlotKind.BORROWED, true, claims);
            find(part.node(), SlotKind.BORROWED)
                    .ifPresent(nodeSlot -> claims.addNodeSlot(nodeSlot, Resources.NONE, Placement.Exclusion.NODE));
        }
        return claims;
    }

    /** Returns the kind of slot that a chunk of a job in this queue runs on. */
    public SlotKind slotKindOf(String queue, Placement.Part part) {
        return part.lender() != null
                ? SlotKind.BORROWED
                : slotsOf(part.node()).stream()
                        .map(NodeSlot::kind)
                        .filter(kind -> kind instanceof SlotKind.Reserved reserved
                                && reserved.queue().equals(queue))
                        .findFirst()
                        .orElse(SlotKind.OWN);
    }

    /**
     * Adds a running chunk to the claims. It may be on another partition's node, which may share its host with ours. A
     * suspended chunk takes no sharing unit.
     */
    void claim(Placement.Part part, SlotKind kind, boolean takesSharingUnits, ResourceClaims claims) {
        find(part.node(), kind)
                .ifPresent(nodeSlot -> claims.addNodeSlot(
                        nodeSlot,
                        part.taken(),
                        takesSharingUnits ? ResourceDimensions.sharingUnitsOnNode(part.exclusion()) : 0));
        HostSlots host = hosts.get(hostKey(part.host(), kind));
        if (host != null && takesSharingUnits) {
            claims.addHost(host, part.exclusion());
        }
    }

    void reindex(NodeSlot nodeSlot) {
        free.set(
                nodeSlot.index(),
                nodeSlot.isUsableNow() ? nodeSlot.profile().freeDuring(TimeWindow.PRESENT) : dimensions.zero());
    }

    private void add(Node node, SlotKind kind) {
        HostSlots host = hosts.computeIfAbsent(hostKey(node.host(), kind), absent -> new HostSlots());
        NodeSlot nodeSlot = new NodeSlot(nodeSlots.size(), node, kind, host, dimensions);
        host.add(nodeSlot);
        nodeSlots.add(nodeSlot);
        slotsByNode.computeIfAbsent(node.name(), name -> new ArrayList<>(1)).add(nodeSlot);
    }

    private void setMembership(Set<String> nodes, String node, boolean isMember) {
        if (isMember ? nodes.add(node) : nodes.remove(node)) {
            stateChanges++;
            slotsOf(node).forEach(this::refresh);
        }
    }

    private void updatePower(Node node) {
        for (NodeSlot nodeSlot : slotsOf(node.name())) {
            boolean wasPoweredOff = nodeSlot.isPoweredOff();
            nodeSlot.setPowerPhase(node.power().phase());
            if (nodeSlot.isPoweredOff() != wasPoweredOff) {
                poweredOff.flip(nodeSlot.index());
                reindex(nodeSlot);
            }
        }
    }

    private void refresh(NodeSlot nodeSlot) {
        String node = nodeSlot.node().name();
        nodeSlot.setUsable(inService.contains(node)
                && (offered.contains(node) || !nodeSlot.kind().equals(SlotKind.BORROWED)));
        reindex(nodeSlot);
    }

    public Optional<NodeSlot> find(String node, SlotKind kind) {
        for (NodeSlot nodeSlot : slotsOf(node)) {
            if (nodeSlot.kind().equals(kind)) {
                return Optional.of(nodeSlot);
            }
        }
        return Optional.empty();
    }

    private List<NodeSlot> slotsOf(String node) {
        return slotsByNode.getOrDefault(node, List.of());
    }

    private static HostKey hostKey(String host, SlotKind kind) {
        return new HostKey(host, kind instanceof SlotKind.Reserved reserved ? reserved.queue() : kind);
    }

    private static boolean isAvailable(Node node) {
        return node.isInService() && !node.isOverloaded();
    }
}
