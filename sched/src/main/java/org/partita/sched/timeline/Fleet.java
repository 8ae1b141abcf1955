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

/** The berths in the order in which they are filled, borrowed ones last, with an index of what they have free now. */
public final class Fleet {

    /** A reservation's jobs, and guests, have seats apart from those of a host's own jobs. */
    private record HostKey(String name, Object tenants) {}

    private final Dimensions dimensions;

    private final List<Berth> berths = new ArrayList<>();
    /** Each node's own berth comes first. */
    private final Map<String, List<Berth>> berthsByNode = new HashMap<>();

    private final Map<HostKey, Host> hosts = new HashMap<>();
    private final Set<String> inService = new HashSet<>();
    private final Set<String> offered = new HashSet<>();
    private final BitSet sleeping = new BitSet();
    private final FreeIndex free;
    private final FreeIndex capacities;
    private final Optional<Comparator<Berth>> orderByUse;
    private long stateChanges;

    Fleet(ClusterState state, Outline outline) {
        NodeOrder order = new NodeOrder(outline.nodeKeys(), state);
        orderByUse = order.byUse();
        dimensions = new Dimensions(state.catalog()
                .all()
                .filter(ResourceDef::isConsumedOnNodes)
                .map(ResourceDef::name)
                .toList());

        List<Node> nodes = order.sort(state.nodes()).toList();
        nodes.forEach(node -> add(node, Tenure.OWN));
        for (Reservation reservation : state.reservations().all()) {
            reservation
                    .shares()
                    .forEach((name, share) -> find(name)
                            .ifPresent(whole ->
                                    add(whole.node(), new Tenure.Reserved(reservation.queue(), share, whole))));
        }
        nodes.stream()
                .filter(node -> outline.borrowers().stream().anyMatch(borrower -> !borrower.equals(node.partition()))
                        && LoanFit.isLendable(state, node))
                .forEach(node -> add(node, Tenure.BORROWED));
        nodes.stream().filter(Fleet::isAvailable).forEach(node -> inService.add(node.name()));
        free = new FreeIndex(berths.size(), dimensions);
        capacities = free.copy();
        berths.forEach(berth -> capacities.set(berth.index(), berth.track().capacity()));
        berths.forEach(this::refresh);
        nodes.forEach(this::followPower);
    }

    public Dimensions dimensions() {
        return dimensions;
    }

    public List<Berth> berths() {
        return Collections.unmodifiableList(berths);
    }

    public Berth berth(int index) {
        return berths.get(index);
    }

    /** A node's own berth. */
    public Optional<Berth> find(String node) {
        return find(node, Tenure.OWN);
    }

    /** The order of filling, where it depends on what is in use. */
    public Optional<Comparator<Berth>> orderByUse() {
        return orderByUse;
    }

    /** What each usable node has free now. It follows the timeline, and nothing else may change it. */
    public FreeIndex freeNow() {
        return free;
    }

    public boolean hasSleepers() {
        return !sleeping.isEmpty();
    }

    /** They have nothing free now, and all of it from the next second on. */
    public Stream<Berth> sleepers() {
        return sleeping.stream().mapToObj(berths::get);
    }

    /** What each node offers, usable or not. It must not be changed. */
    public FreeIndex capacities() {
        return capacities;
    }

    /** Grows whenever a node becomes usable or stops being so. */
    public long stateChanges() {
        return stateChanges;
    }

    /** Takes in a node's new state. Returns false if more than that has changed, and the fleet must be made anew. */
    public boolean follow(Node node) {
        if (find(node.name()).filter(berth -> berth.isShapedLike(node)).isEmpty()) {
            return false;
        }
        mark(inService, node.name(), isAvailable(node));
        followPower(node);
        return true;
    }

    /** Takes in whether another partition offers a node. */
    public void followOffer(String node, boolean isOffered) {
        mark(offered, node, isOffered);
    }

    /** What a reservation's chunks take: their share from the nodes' owners, and the whole nodes from borrowers. */
    public Claims claimsOfReserved(Placement placement) {
        Claims claims = new Claims();
        for (Placement.Part part : placement.parts()) {
            claim(part, Tenure.OWN, true, claims);
            claim(part, Tenure.BORROWED, true, claims);
            find(part.node(), Tenure.BORROWED)
                    .ifPresent(berth -> claims.onBerth(berth, Resources.NONE, Placement.Exclusion.NODE));
        }
        return claims;
    }

    /** On what terms a job of some queue has a chunk. */
    public Tenure tenureOf(String queue, Placement.Part part) {
        return part.lender() != null
                ? Tenure.BORROWED
                : berthsOf(part.node()).stream()
                        .map(Berth::tenure)
                        .filter(tenure -> tenure instanceof Tenure.Reserved reserved
                                && reserved.queue().equals(queue))
                        .findFirst()
                        .orElse(Tenure.OWN);
    }

    /** A running chunk may be on another partition's node, which may share its host with ours. A suspended one takes no seat. */
    void claim(Placement.Part part, Tenure tenure, boolean seated, Claims claims) {
        find(part.node(), tenure)
                .ifPresent(berth ->
                        claims.onBerth(berth, part.taken(), seated ? Dimensions.seatsOnNode(part.exclusion()) : 0));
        Host host = hosts.get(hostKey(part.host(), tenure));
        if (host != null && seated) {
            claims.onHost(host, part.exclusion());
        }
    }

    void reindex(Berth berth) {
        free.set(berth.index(), berth.isUsableNow() ? berth.track().freeDuring(Window.PRESENT) : dimensions.nothing());
    }

    private void add(Node node, Tenure tenure) {
        Host host = hosts.computeIfAbsent(hostKey(node.host(), tenure), absent -> new Host());
        Berth berth = new Berth(berths.size(), node, tenure, host, dimensions);
        host.add(berth);
        berths.add(berth);
        berthsByNode.computeIfAbsent(node.name(), name -> new ArrayList<>(1)).add(berth);
    }

    private void mark(Set<String> nodes, String node, boolean among) {
        if (among ? nodes.add(node) : nodes.remove(node)) {
            stateChanges++;
            berthsOf(node).forEach(this::refresh);
        }
    }

    private void followPower(Node node) {
        for (Berth berth : berthsOf(node.name())) {
            boolean slept = berth.sleeps();
            berth.setPhase(node.power().phase());
            if (berth.sleeps() != slept) {
                sleeping.flip(berth.index());
                reindex(berth);
            }
        }
    }

    private void refresh(Berth berth) {
        String node = berth.node().name();
        berth.setUsable(inService.contains(node)
                && (offered.contains(node) || !berth.tenure().equals(Tenure.BORROWED)));
        reindex(berth);
    }

    public Optional<Berth> find(String node, Tenure tenure) {
        for (Berth berth : berthsOf(node)) {
            if (berth.tenure().equals(tenure)) {
                return Optional.of(berth);
            }
        }
        return Optional.empty();
    }

    private List<Berth> berthsOf(String node) {
        return berthsByNode.getOrDefault(node, List.of());
    }

    private static HostKey hostKey(String host, Tenure tenure) {
        return new HostKey(host, tenure instanceof Tenure.Reserved reserved ? reserved.queue() : tenure);
    }

    private static boolean isAvailable(Node node) {
        return node.isInService() && !node.isOverloaded();
    }
}
