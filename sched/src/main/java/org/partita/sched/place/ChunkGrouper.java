package org.partita.sched.place;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.Chunk;
import org.partita.core.request.Select;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.ResourceVector;

/** Groups the identical chunks of a select, and sorts the groups in the order in which they are best placed. */
public final class ChunkGrouper {
    private record Shape(Resources taken, Resources matched) {}

    private record Ranked(ChunkGroup group, long nodes, double share) {}

    /**
     * Chunks that few nodes can take go first, and then the large ones, so that other chunks do not use up the nodes
     * they need.
     */
    private static final Comparator<Ranked> HARDEST_FIRST =
            Comparator.comparingLong(Ranked::nodes).thenComparingDouble(ranked -> -ranked.share());

    private final ResourceCatalog catalog;
    private final NodeIndex nodeIndex;
    private final EligibleNodes eligibleNodes;

    /** Caches, for each set of nodes, how many nodes of each size it has. */
    private final Map<BitSet, Map<ResourceVector, Long>> nodeCountsBySize = new HashMap<>();

    public ChunkGrouper(ResourceCatalog catalog, NodeIndex nodeIndex, EligibleNodes eligibleNodes) {
        this.catalog = catalog;
        this.nodeIndex = nodeIndex;
        this.eligibleNodes = eligibleNodes;
    }

    /** Returns what a suspended run needs in order to resume, with each chunk pinned to its own node. */
    public List<ChunkGroup> pinnedGroups(String queue, Run run) {
        List<ChunkGroup> chunkGroups = new ArrayList<>();
        for (Placement.Part part : run.placement().parts()) {
            BitSet node = new BitSet();
            nodeIndex
                    .find(part.node(), nodeIndex.slotKindOf(queue, part))
                    .ifPresent(nodeSlot -> node.set(nodeSlot.index()));
            Resources released = run.released(part.taken());
            chunkGroups.add(new ChunkGroup(
                    1,
                    released,
                    nodeIndex.dimensions().vectorOf(1, released),
                    Resources.NONE,
                    node,
                    List.of(new ChunkGroup.SelectRange(chunkGroups.size(), 1))));
        }
        return chunkGroups;
    }

    /** Groups a select's chunks, given the set of nodes that the job may use at all. */
    public List<ChunkGroup> group(BitSet allowed, Select select) {
        List<ChunkGroup> chunkGroups = new ArrayList<>();
        shapesOf(select)
                .forEach((shape, ranges) -> chunkGroups.add(new ChunkGroup(
                        ranges.stream().mapToInt(ChunkGroup.SelectRange::count).sum(),
                        shape.taken(),
                        nodeIndex.dimensions().vectorOf(1, shape.taken()),
                        shape.matched(),
                        eligibleNodes.matching(allowed, shape.matched()),
                        ranges)));
        return chunkGroups.size() == 1
                ? chunkGroups
                : chunkGroups.stream()
                        .map(this::rank)
                        .sorted(HARDEST_FIRST)
                        .map(Ranked::group)
                        .toList();
    }

    private Map<Shape, List<ChunkGroup.SelectRange>> shapesOf(Select select) {
        Map<Shape, List<ChunkGroup.SelectRange>> shapes = new LinkedHashMap<>();
        int position = 0;
        for (Chunk chunk : select.chunks()) {
            int end = position + chunk.count();
            while (position < end) {
                // The job's first chunk may consume more than the other chunks of its kind.
                int count = position == 0 ? 1 : end - position;
                Shape shape = new Shape(
                        NodeFit.consumables(catalog, chunk.resources(), position == 0),
                        NodeFit.nonConsumables(catalog, chunk.resources()));
                shapes.computeIfAbsent(shape, absent -> new ArrayList<>())
                        .add(new ChunkGroup.SelectRange(position, count));
                position += count;
            }
        }
        return shapes;
    }

    private Ranked rank(ChunkGroup group) {
        long nodes = 0;
        long chunks = 0;
        for (Map.Entry<ResourceVector, Long> alike : nodeCountsBySize
                .computeIfAbsent(group.matchingNodes(), this::countSizes)
                .entrySet()) {
            int fitting = alike.getKey().timesCovering(group.need(), Integer.MAX_VALUE);
            nodes += Math.min(1, fitting) * alike.getValue();
            chunks += fitting * alike.getValue();
        }
        return new Ranked(group, nodes, 1.0 / chunks);
    }

    private Map<ResourceVector, Long> countSizes(BitSet scope) {
        return scope.stream()
                .mapToObj(index -> nodeIndex.nodeSlot(index).profile().capacity())
                .collect(Collectors.groupingBy(size -> size, Collectors.counting()));
    }
}
