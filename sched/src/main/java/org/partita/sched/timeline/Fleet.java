package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.job.Placement;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;

/** The nodes in the order in which they are filled, with an index of what they have free now. */
public final class Fleet {

    private final Dimensions dimensions;

    private final List<Berth> berths = new ArrayList<>();
    private final Map<String, Berth> berthsByName = new HashMap<>();
    private final Map<String, Host> hostsByName = new HashMap<>();
    private final FreeIndex free;
    private final FreeIndex capacities;
    private final Optional<Comparator<Berth>> orderByUse;
    private long stateChanges;

    Fleet(ClusterState state, NodeOrder order) {
        orderByUse = order.byUse();
        dimensions = new Dimensions(state.catalog()
                .all()
                .filter(ResourceDef::isConsumedOnNodes)
                .map(ResourceDef::name)
                .toList());

        free = new FreeIndex(state.all(Kind.NODE).size(), dimensions);
        capacities = free.copy();
        order.sort(state.nodes()).forEachOrdered(this::add);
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

    public Optional<Berth> find(String node) {
        return Optional.ofNullable(berthsByName.get(node));
    }

    /** The order of filling, where it depends on what is in use. */
    public Optional<Comparator<Berth>> orderByUse() {
        return orderByUse;
    }

    /** What each usable node has free now. It follows the timeline, and nothing else may change it. */
    public FreeIndex freeNow() {
        return free;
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
        Berth berth = berthsByName.get(node.name());
        if (berth == null || !berth.isShapedLike(node)) {
            return false;
        }
        if (berth.isUsable() != node.takesJobs()) {
            berth.setUsable(node.takesJobs());
            stateChanges++;
            reindex(berth);
        }
        return true;
    }

    /** A running chunk may be on another partition's node, which may share its host with ours. A suspended one takes no seat. */
    void claim(Placement.Part part, boolean seated, Claims claims) {
        Berth berth = berthsByName.get(part.node());
        if (berth != null) {
            claims.onBerth(berth, part.taken(), seated ? Dimensions.seatsOnNode(part.exclusion()) : 0);
        }
        Host host = hostsByName.get(part.host());
        if (host != null && seated) {
            claims.onHost(host, part.exclusion());
        }
    }

    void reindex(Berth berth) {
        free.set(berth.index(), berth.isUsable() ? berth.track().freeDuring(Window.PRESENT) : dimensions.nothing());
    }

    private void add(Node node) {
        Host host = hostsByName.computeIfAbsent(node.host(), name -> new Host());
        Berth berth = new Berth(berths.size(), node, host, dimensions);
        host.add(berth);
        berths.add(berth);
        berthsByName.put(node.name(), berth);
        capacities.set(berth.index(), berth.track().capacity());
        reindex(berth);
    }
}
