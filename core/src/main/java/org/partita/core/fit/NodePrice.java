package org.partita.core.fit;

import org.partita.core.cluster.Node;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Placement;
import org.partita.core.request.Chunk;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.SoftMem;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;

/**
 * Everything that decides what a chunk is charged on a node, so nodes with equal values cost the same.
 *
 * @param size the node's consumable resources
 * @param hostSize the consumable resources of all the nodes of its host
 */
public record NodePrice(double rate, Node.Sharing sharing, Resources size, Resources hostSize) {
    public static NodePrice of(ClusterState state, Node node) {
        return new NodePrice(
                node.chargeRate(),
                node.settings().get(Node.SHARING),
                ChargeRule.consumablesOf(state, node),
                state.nodesOfHost(node.host())
                        .map(each -> ChargeRule.consumablesOf(state, each))
                        .reduce(Resources.NONE, Resources::plus));
    }

    public boolean isSharedBy(ResourceRequest request) {
        return NodeFit.exclusion(sharing, request.place()) == Placement.Exclusion.NONE;
    }

    /**
     * Estimates what {@link ChargeRule} would charge if the whole request ran on such nodes, packed as tightly as its
     * place allows.
     */
    public ChargeBasis estimate(ResourceRequest request) {
        if (!isSharedBy(request)) {
            boolean wholeHost = NodeFit.exclusion(sharing, request.place()) == Placement.Exclusion.HOST;
            Resources whole = wholeHost ? hostSize : size;
            return new ChargeBasis(Resources.NONE.plus(whole, nodesNeeded(request, whole, wholeHost)), 0, rate, null);
        }
        long cpus = 0;
        long stranded = 0;
        for (Chunk chunk : request.select().chunks()) {
            Resources taken = SoftMem.booked(chunk.resources());
            cpus += chunk.count() * ChargeRule.cpusOf(taken);
            stranded += chunk.count() * ChargeRule.strandedCpus(taken, size);
        }
        return new ChargeBasis(
                Resources.NONE.with(BuiltInResources.NCPUS, new IntegerValue(cpus)), stranded, rate, null);
    }

    /** How many nodes, or hosts, of the given size a request takes. */
    private static long nodesNeeded(ResourceRequest request, Resources whole, boolean wholeHost) {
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
        // Floating-point fractions that add up to a whole number may come out slightly above it.
        return Math.max(1, (long) Math.ceil(needed - 1e-9));
    }
}
