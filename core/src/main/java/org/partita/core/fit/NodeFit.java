package org.partita.core.fit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.access.NodeAcl;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Placement;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.request.SoftMem;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Load;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** What a chunk needs of a node. */
public final class NodeFit {
    private static final NodeAcl NOBODY = new NodeAcl(List.of("-*"), List.of(), List.of());

    private NodeFit() {}

    /** Whether a queue's jobs may use the node at all: same partition, and ties between nodes and queues kept. */
    public static boolean serves(ClusterState state, Node node, Queue queue) {
        return node.partition().equals(queue.partition())
                && node.queue()
                        .map(queue.name()::equals)
                        .orElseGet(() -> !state.hasTiedNodes(queue.name(), queue.partition()));
    }

    /** The access lists that a node's jobs must pass: its own, and those of the rules that cover it. */
    public static List<NodeAcl> acls(ClusterState state, Node node) {
        if (UnreadableFit.ofNode(state, node).isPresent()) {
            return List.of(NOBODY);
        }
        Stream<Settings> rules = state.all(Kind.ACCESS).stream()
                .map(Configured::settings)
                .filter(rule -> rule.has(AccessRule.NODES_WITH)
                        && mismatch(node.available(), rule.resources(AccessRule.NODES_WITH))
                                .isEmpty());
        return Stream.concat(Stream.of(node.settings()), rules)
                .map(NodeAcl::of)
                .filter(acl -> !acl.isOpen())
                .toList();
    }

    /** The placement sets that a node is in for a resource: one for each of its values. */
    public static List<String> groups(Catalog catalog, Resources available, String resource) {
        Value value = catalog.valueIn(available, resource);
        return value == null ? List.of() : Offers.strings(value);
    }

    /** Whether the jobs that run on a node and its host leave room for one with this exclusion. */
    static boolean seats(ClusterState state, Node node, Placement.Exclusion exclusion) {
        Load onNode = state.nodeLoad(node.name());
        Load onHost = state.hostLoad(node.host());
        return switch (exclusion) {
            case NONE -> !onNode.isExclusive() && !onHost.isExclusive();
            case NODE -> !onNode.isInUse() && !onHost.isExclusive();
            case HOST -> !onNode.isInUse() && !onHost.isInUse();
        };
    }

    /** What a chunk uses up on its node. Only the job's first chunk takes the resources flagged f. */
    public static Resources taken(Catalog catalog, Resources chunk, boolean first) {
        return catalog.filter(
                SoftMem.booked(chunk), def -> def.isConsumedOnNodes() && (first || !def.isConsumedOnFirstNodeOnly()));
    }

    /** A chunk as it would lie on a node, with no slot yet. */
    public static Placement.Part part(Catalog catalog, Resources chunk, boolean first, Place place, Node node) {
        return new Placement.Part(
                node.name(),
                node.host(),
                0,
                taken(catalog, chunk, first),
                exclusion(node.settings().get(Node.SHARING), place));
    }

    /** A request's chunks as they would lie on these nodes, one for each. */
    public static List<Placement.Part> parts(ClusterState state, Request request, List<String> nodes) {
        List<Resources> chunks = request.select().expanded();
        return IntStream.range(0, chunks.size())
                .mapToObj(i -> part(
                        state.catalog(),
                        chunks.get(i),
                        i == 0,
                        request.place(),
                        state.node(nodes.get(i)).orElseThrow()))
                .toList();
    }

    /** What a chunk's node must offer without using it up. */
    public static Resources matched(Catalog catalog, Resources chunk) {
        return catalog.filter(
                        SoftMem.booked(chunk),
                        def -> !def.isConsumedOnNodes() && !BuiltIn.describesProcesses(def.name()))
                .orElse(SoftMem.ceiling(chunk));
    }

    /** The first of the {@link #matched} resources that a node's offer does not meet. */
    public static Optional<Reason> mismatch(Resources available, Resources matched) {
        return matched.values().entrySet().stream()
                .filter(asked -> !Offers.meets(asked.getKey(), available.get(asked.getKey()), asked.getValue()))
                .findFirst()
                .map(asked -> Offers.mismatch(
                        Reason.Level.NODE, asked.getKey(), available.get(asked.getKey()), asked.getValue()));
    }

    /** The first of the {@link #taken} resources of which too little is free. A node has none of what it does not list. */
    public static Optional<Reason> shortfall(Resources available, Resources assigned, Resources taken) {
        for (Map.Entry<String, Value> asked : taken.values().entrySet()) {
            String name = asked.getKey();
            long free = Math.max(0, available.amount(name) - assigned.amount(name));
            if (asked.getValue() instanceof Quantity quantity && quantity.amount() > free) {
                return Optional.of(Offers.shortfall(
                        Reason.Level.NODE, name, quantity, available.get(name), assigned.amount(name)));
            }
        }
        return Optional.empty();
    }

    /** What a job with this place keeps other jobs away from on a node with this sharing. */
    public static Placement.Exclusion exclusion(Node.Sharing sharing, Place place) {
        return switch (sharing) {
            case DEFAULT_SHARED -> asked(place, Placement.Exclusion.NONE);
            case DEFAULT_EXCL -> asked(place, Placement.Exclusion.NODE);
            case DEFAULT_EXCLHOST -> asked(place, Placement.Exclusion.HOST);
            case FORCE_EXCL -> Placement.Exclusion.NODE;
            case FORCE_EXCLHOST -> Placement.Exclusion.HOST;
            case IGNORE_EXCL -> Placement.Exclusion.NONE;
        };
    }

    private static Placement.Exclusion asked(Place place, Placement.Exclusion otherwise) {
        return switch (place.sharing()) {
            case UNSPECIFIED -> otherwise;
            case SHARED -> Placement.Exclusion.NONE;
            case EXCL -> Placement.Exclusion.NODE;
            case EXCLHOST -> Placement.Exclusion.HOST;
        };
    }
}
