package org.partita.sched.place;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.fit.NodeFit;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.SlotKind;

/** The groups of nodes that share a value of a resource, the smallest first. */
public final class PlacementSets {
    private final ResourceCatalog catalog;
    private final NodeIndex nodeIndex;
    private final boolean onlyExplicit;
    private final Map<List<String>, List<BitSet>> byResources = new HashMap<>();

    public PlacementSets(ResourceCatalog catalog, NodeIndex nodeIndex, boolean onlyExplicit) {
        this.catalog = catalog;
        this.nodeIndex = nodeIndex;
        this.onlyExplicit = onlyExplicit;
    }

    /**
     * Restricts a demand to the placement sets that could hold it. Returns empty if none could and the job may not span
     * sets.
     *
     * @param keys the resources that define the sets, unless the job's place names a group, which it can never span
     */
    public Optional<ResourceDemand> confine(
            ResourceDemand demand, List<String> keys, boolean maySpan, Predicate<ResourceDemand> couldFit) {
        String group = demand.place().group();
        List<String> resources = group != null ? List.of(group) : keys;
        if (resources.isEmpty() || !couldFit.test(demand)) {
            return Optional.of(demand);
        }
        List<BitSet> fitting = setsFor(resources).stream()
                .filter(set -> couldFit.test(demand.withinSets(List.of(set))))
                .toList();
        return fitting.isEmpty() && (group != null || !maySpan)
                ? Optional.empty()
                : Optional.of(demand.withinSets(fitting));
    }

    private List<BitSet> setsFor(List<String> resources) {
        record Sized(BitSet nodes, double cpus, double memory) {}
        return byResources.computeIfAbsent(
                resources,
                absent -> resources.stream()
                        .flatMap(this::setsOf)
                        .distinct()
                        .map(set ->
                                new Sized(set, total(set, BuiltInResources.NCPUS), total(set, BuiltInResources.MEM)))
                        .sorted(Comparator.comparingDouble(Sized::cpus).thenComparingDouble(Sized::memory))
                        .map(Sized::nodes)
                        .toList());
    }

    private Stream<BitSet> setsOf(String resource) {
        Map<String, BitSet> byValue = new LinkedHashMap<>();
        for (NodeSlot nodeSlot : nodeIndex.nodeSlots()) {
            List<String> values = NodeFit.placementSets(catalog, nodeSlot.available(), resource);
            for (String value : values.isEmpty() && !onlyExplicit ? List.of("") : values) {
                byValue.computeIfAbsent(value, absent -> new BitSet()).set(nodeSlot.index());
            }
        }
        return byValue.values().stream();
    }

    private double total(BitSet set, String resource) {
        return set.stream()
                .mapToObj(nodeIndex::nodeSlot)
                .filter(nodeSlot -> nodeSlot.kind().equals(SlotKind.OWN))
                .mapToDouble(nodeSlot -> (double) nodeSlot.available().amount(resource))
                .sum();
    }
}
