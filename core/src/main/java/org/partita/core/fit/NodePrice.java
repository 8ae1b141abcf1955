package org.partita.core.fit;

import org.partita.core.cluster.Node;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Placement;
import org.partita.core.request.Chunk;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.request.SoftMem;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;

/**
 * All that decides what a chunk is charged on a node. Nodes that are alike in it cost the same.
 *
 * @param size what the node has that jobs use up
 * @param hostSize the same for all the nodes of its host
 */
public record NodePrice(double rate, Node.Sharing sharing, Resources size, Resources hostSize) {
    public static NodePrice of(ClusterState state, Node node) {
        return new NodePrice(
                node.chargeRate(),
                node.settings().get(Node.SHARING),
                ChargeRule.sizeOf(state, node),
                state.nodesOfHost(node.host())
                        .map(each -> ChargeRule.sizeOf(state, each))
                        .reduce(Resources.NONE, Resources::plus));
    }

    public boolean isSharedBy(Request request) {
        return NodeFit.exclusion(sharing, request.place()) == Placement.Exclusion.NONE;
    }

    /** What {@link ChargeRule} would give if all of a request lay on such nodes, packed as tightly as its place allows. */
    public ChargeBasis estimate(Request request) {
        if (!isSharedBy(request)) {
            boolean wholeHost = NodeFit.exclusion(sharing, request.place()) == Placement.Exclusion.HOST;
            Resources whole = wholeHost ? hostSize : size;
            return new ChargeBasis(Resources.NONE.plus(whole, needed(request, whole, wholeHost)), 0, rate, null);
        }
        long cpus = 0;
        long stranded = 0;
        for (Chunk chunk : request.select().chunks()) {
            Resources taken = SoftMem.booked(chunk.resources());
            cpus += chunk.count() * ChargeRule.cpusOf(taken);
            stranded += chunk.count() * ChargeRule.strandedBy(taken, size);
        }
        return new ChargeBasis(Resources.NONE.with(BuiltIn.NCPUS, new Count(cpus)), stranded, rate, null);
    }

    /** How many nodes, or hosts, of some size a request takes. */
    private static long needed(Request request, Resources whole, boolean wholeHost) {
        Place.Arrangement arrangement = request.place().arrangement();
        if (arrangement == Place.Arrangement.SCATTER || (arrangement == Place.Arrangement.VSCATTER && !wholeHost)) {
            return request.select().chunkCount();
        }
        double needed = 0;
        for (Chunk chunk : request.select().chunks()) {
            Resources taken = SoftMem.booked(chunk.resources());
            long onEach = whole.values().keySet().stream()
                    .filter(name -> taken.amount(name) > 0)
                    .mapToLong(name -> whole.amount(name) / taken.amount(name))
                    .min()
                    .orElse(Long.MAX_VALUE);
            needed += (double) chunk.count() / (double) Math.max(1, onEach);
        }
        // Fractions that add up to a whole number may come out a hair above it.
        return Math.max(1, (long) Math.ceil(needed - 1e-9));
    }
}
