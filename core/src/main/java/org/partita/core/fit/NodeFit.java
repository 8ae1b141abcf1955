package org.partita.core.fit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.access.NodeAcl;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Placement;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.SoftMem;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.ClusterState;
import org.partita.core.state.NodeLoad;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** Checks whether a chunk fits on a node: partition, access lists, resources and sharing. */
public final class NodeFit {
    private static final NodeAcl DENY_ALL = new NodeAcl(List.of("-*"), List.of(), List.of());

    private NodeFit() {}

    /**
     * Whether a queue's jobs may use the node at all. Both must be in the same partition, and any ties between nodes
     * and queues must be respected.
     */
    public static boolean serves(ClusterState state, Node node, Queue queue) {
        return node.partition().equals(queue.partition())
                && node.queue()
                        .map(queue.name()::equals)
                        .orElseGet(() -> !state.hasTiedNodes(queue.name(), queue.partition()));
    }

    /** The access lists that a node's jobs must pass: its own, and those of the rules that cover it. */
    public static List<NodeAcl> acls(ClusterState state, Node node) {
        if (UnreadableConfigCheck.checkNode(state, node).isPresent()) {
            return List.of(DENY_ALL);
        }
        Stream<Settings> rules = state.all(ObjectKind.ACCESS).stream()
                .map(ConfigObject::settings)
                .filter(rule -> rule.has(AccessRule.NODES_WITH)
                        && mismatch(node.available(), rule.resources(AccessRule.NODES_WITH))
                                .isEmpty());
        return Stream.concat(Stream.of(node.settings()), rules)
                .map(NodeAcl::of)
                .filter(acl -> !acl.isUnrestricted())
                .toList();
    }

    /** The placement sets that a node is in for a resource: one for each of its values. */
    public static List<String> placementSets(ResourceCatalog catalog, Resources available, String resource) {
        Value value = catalog.valueIn(available, resource);
        return value == null ? List.of() : ResourceMatcher.strings(value);
    }

    /** Whether the jobs that run on a node and its host allow another job with this exclusivity. */
    public static boolean allowsExclusion(ClusterState state, Node node, Placement.Exclusion exclusion) {
        NodeLoad onNode = state.nodeLoad(node.name());
        NodeLoad onHost = state.hostLoad(node.host());
        return switch (exclusion) {
            case NONE -> !onNode.isExclusive() && !onHost.isExclusive();
            case NODE -> !onNode.isInUse() && !onHost.isExclusive();
            case HOST -> !onNode.isInUse() && !onHost.isInUse();
        };
    }

    /** The resources that a chunk consumes on its node. Only the job's first chunk consumes those flagged f. */
    public static Resources consumables(ResourceCatalog catalog, Resources chunk, boolean first) {
        return catalog.filter(
                SoftMem.booked(chunk), def -> def.isConsumedOnNodes() && (first || !def.isConsumedOnFirstNodeOnly()));
    }

    /** Places a chunk on a node, without assigning a slot yet. */
    public static Placement.Part placeChunk(
            ResourceCatalog catalog, Resources chunk, boolean first, Place place, Node node) {
        return new Placement.Part(
                node.name(),
                node.host(),
                0,
                consumables(catalog, chunk, first),
                exclusion(node.settings().get(Node.SHARING), place));
    }

    /** Places a request's chunks on the given nodes, one node for each chunk. */
    public static List<Placement.Part> placeChunks(ClusterState state, ResourceRequest request, List<String> nodes) {
        List<Resources> chunks = request.select().expanded();
        return IntStream.range(0, chunks.size())
                .mapToObj(i -> placeChunk(
                        state.catalog(),
                        chunks.get(i),
                        i == 0,
                        request.place(),
                        state.node(nodes.get(i)).orElseThrow()))
                .toList();
    }

    /** The resources that a chunk's node must offer, but that the chunk does not consume. */
    public static Resources nonConsumables(ResourceCatalog catalog, Resources chunk) {
        return catalog.filter(
                        SoftMem.booked(chunk),
                        def -> !def.isConsumedOnNodes() && !BuiltInResources.describesProcesses(def.name()))
                .withDefaults(SoftMem.requiredTotalMem(chunk));
    }

    /** Returns a reason for the first of the {@link #nonConsumables} resources that the node does not offer. */
    public static Optional<Reason> mismatch(Resources available, Resources matched) {
        return matched.values().entrySet().stream()
                .filter(asked ->
                        !ResourceMatcher.satisfies(asked.getKey(), available.get(asked.getKey()), asked.getValue()))
                .findFirst()
                .map(asked -> ResourceMatcher.mismatch(
                        Reason.Level.NODE, asked.getKey(), available.get(asked.getKey()), asked.getValue()));
    }

    /**
     * Returns a reason for the first of the {@link #consumables} resources of which too little is free. A node has none of a
     * resource that it does not list.
     */
    public static Optional<Reason> shortfall(Resources available, Resources assigned, Resources taken) {
        for (Map.Entry<String, Value> asked : taken.values().entrySet()) {
            String name = asked.getKey();
            long free = Math.max(0, available.amount(name) - assigned.amount(name));
            if (asked.getValue() instanceof Quantity quantity && quantity.amount() > free) {
                return Optional.of(ResourceMatcher.shortfall(
                        Reason.Level.NODE, name, quantity, available.get(name), assigned.amount(name)));
            }
        }
        return Optional.empty();
    }

    /** How exclusively a job with this place uses a node with this sharing attribute. */
    public static Placement.Exclusion exclusion(Node.Sharing sharing, Place place) {
        return switch (sharing) {
            case DEFAULT_SHARED -> requestedExclusion(place, Placement.Exclusion.NONE);
            case DEFAULT_EXCL -> requestedExclusion(place, Placement.Exclusion.NODE);
            case DEFAULT_EXCLHOST -> requestedExclusion(place, Placement.Exclusion.HOST);
            case FORCE_EXCL -> Placement.Exclusion.NODE;
            case FORCE_EXCLHOST -> Placement.Exclusion.HOST;
            case IGNORE_EXCL -> Placement.Exclusion.NONE;
        };
    }

    private static Placement.Exclusion requestedExclusion(Place place, Placement.Exclusion otherwise) {
        return switch (place.sharing()) {
            case UNSPECIFIED -> otherwise;
            case SHARED -> Placement.Exclusion.NONE;
            case EXCL -> Placement.Exclusion.NODE;
            case EXCLHOST -> Placement.Exclusion.HOST;
        };
    }
}
