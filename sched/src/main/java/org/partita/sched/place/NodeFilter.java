package org.partita.sched.place;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.partita.core.request.Place;
import org.partita.sched.timeline.FreeCapacityTree;
import org.partita.sched.timeline.HostSlots;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.ResourceVector;

/**
 * Lists the nodes in fill order, skipping those that lack room.
 *
 * <p>It starts from a shared index that may overestimate, since that index knows nothing of top jobs or exclusive
 * placement. Wherever a node turns out to have less, it corrects its own copy of the index. So a full node is checked
 * once, however many jobs skip it.
 */
final class NodeFilter implements CandidateNodes {
    private final NodeIndex nodeIndex;
    private final NodeAvailability availability;
    private final Place place;
    private FreeCapacityTree index;
    private boolean ownsIndex;

    /**
     * For each node, an upper bound on what its whole host has free. It is created when a packed job first fails to fit
     * on a host.
     */
    private @Nullable FreeCapacityTree byHost;

    NodeFilter(NodeIndex nodeIndex, FreeCapacityTree upperBound, NodeAvailability availability, Place place) {
        this.nodeIndex = nodeIndex;
        this.availability = availability;
        this.place = place;
        index = upperBound;
    }

    @Override
    public int next(ChunkGroup group, int from) {
        int at = index.next(group.matchingNodes(), from, group.need());
        while (at >= 0 && !verifyOrCorrect(nodeIndex.nodeSlot(at), group.need())) {
            at = index.next(group.matchingNodes(), at + 1, group.need());
        }
        return at;
    }

    @Override
    public NodeSlot at(int position) {
        return nodeIndex.nodeSlot(position);
    }

    @Override
    public int nextHost(ResourceDemand demand, int from) {
        ChunkGroup hardest = demand.hardestGroup();
        int at = next(hardest, from);
        while (at >= 0 && byHost != null) {
            int withRoom = byHost.next(hardest.matchingNodes(), at, demand.totalNeed());
            if (withRoom == at || withRoom < 0) {
                return withRoom;
            }
            at = next(hardest, withRoom);
        }
        return at;
    }

    @Override
    public void reportHostTooFull(HostSlots host) {
        if (byHost == null) {
            byHost = index.unlimitedCopy();
        }
        ResourceVector available = host.nodeSlots().stream()
                .map(nodeSlot -> availability.availableTo(nodeSlot, place))
                .reduce(nodeIndex.dimensions().zero(), ResourceVector::saturatingPlus);
        for (NodeSlot nodeSlot : host.nodeSlots()) {
            byHost.set(nodeSlot.index(), available);
        }
    }

    @Override
    public int firstIn(BitSet nodes, int from) {
        return nodes.nextSetBit(from);
    }

    private boolean verifyOrCorrect(NodeSlot nodeSlot, ResourceVector need) {
        ResourceVector available = availability.availableTo(nodeSlot, place);
        if (available.covers(need)) {
            return true;
        }
        if (!ownsIndex) {
            index = index.copy();
            ownsIndex = true;
        }
        index.set(nodeSlot.index(), available);
        return false;
    }
}
