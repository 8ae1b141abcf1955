package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.job.Placement;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** The nodes in the order in which they are filled, with an index of what they have free now. */
public final class Fleet {
    /** The sort is stable, so nodes that tie stay in the order of their creation. */
    private static final Comparator<Node> FILL_ORDER =
            Comparator.comparingLong(Node::priority).reversed();

    private final Dimensions dimensions;
    private final Amounts nothing;
    private final List<Berth> berths = new ArrayList<>();
    private final Map<String, Berth> berthsByName = new HashMap<>();
    private final Map<String, Host> hostsByName = new HashMap<>();
    private final FreeIndex free;
    private long stateChanges;

    Fleet(ClusterState state) {
        dimensions = new Dimensions(state.catalog()
                .all()
                .filter(ResourceDef::isConsumedOnNodes)
                .map(ResourceDef::name)
                .toList());
        nothing = dimensions.of(0, Resources.NONE);
        free = new FreeIndex(state.all(Kind.NODE).size(), nothing.size());
        state.nodes().sorted(FILL_ORDER).forEachOrdered(this::add);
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

    /** The index of the first usable node, from this one on, that has this much free now; or -1. */
    public int nextWithFree(int from, Amounts need) {
        return free.next(from, need);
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

    /** A running chunk may be on another partition's node, which may share its host with ours. */
    void claim(Placement.Part part, Claims claims) {
        Berth berth = berthsByName.get(part.node());
        if (berth != null) {
            claims.onBerth(berth, part.taken(), part.exclusion());
        }
        Host host = hostsByName.get(part.host());
        if (host != null) {
            claims.onHost(host, part.exclusion());
        }
    }

    void reindex(Berth berth) {
        free.set(berth.index(), berth.isUsable() ? berth.track().freeDuring(Window.PRESENT) : nothing);
    }

    private void add(Node node) {
        Host host = hostsByName.computeIfAbsent(node.host(), name -> new Host());
        Berth berth = new Berth(berths.size(), node, host, dimensions);
        host.add(berth);
        berths.add(berth);
        berthsByName.put(node.name(), berth);
        reindex(berth);
    }
}
