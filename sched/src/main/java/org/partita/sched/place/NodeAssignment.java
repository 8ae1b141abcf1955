package org.partita.sched.place;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.job.Placement;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.ResourceClaims;

/** A node for each of a job's chunks, in the order of its select. */
public final class NodeAssignment {
    /** One chunk on one node. */
    record Pick(ChunkGroup group, NodeSlot nodeSlot) {}

    private final ResourceDemand demand;
    private final List<Pick> picks;

    /** The picks must be given in the order of the demand's chunk groups. */
    NodeAssignment(ResourceDemand demand, List<Pick> byGroup) {
        this.demand = demand;
        Pick[] bySelect = new Pick[byGroup.size()];
        Iterator<Pick> next = byGroup.iterator();
        for (ChunkGroup group : demand.chunkGroups()) {
            for (ChunkGroup.SelectRange range : group.ranges()) {
                for (int i = 0; i < range.count(); i++) {
                    bySelect[range.first() + i] = next.next();
                }
            }
        }
        picks = Arrays.asList(bySelect);
    }

    public List<String> nodes() {
        String[] names = new String[picks.size()];
        Arrays.setAll(names, i -> picks.get(i).nodeSlot().node().name());
        return List.of(names);
    }

    public Placement placement() {
        return new Placement(picks.stream().map(this::partOf).toList());
    }

    public ResourceClaims claims() {
        ResourceClaims claims = new ResourceClaims();
        for (Pick pick : picks) {
            Placement.Exclusion exclusion = exclusionOf(pick);
            claims.addNodeSlot(pick.nodeSlot(), pick.group().taken(), exclusion);
            claims.addHost(pick.nodeSlot().host(), exclusion);
        }
        demand.claimPools(claims);
        return claims;
    }

    /** The slot number is left at 0, because the server assigns it when the job starts. */
    private Placement.Part partOf(Pick pick) {
        Node node = pick.nodeSlot().node();
        return new Placement.Part(node.name(), node.host(), 0, pick.group().taken(), exclusionOf(pick));
    }

    private Placement.Exclusion exclusionOf(Pick pick) {
        return pick.nodeSlot().exclusion(demand.place());
    }
}
