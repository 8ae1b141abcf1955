package org.partita.sched.place;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.fit.NodeFit;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;

/** The groups of nodes that share a value of a resource, the smallest first. */
public final class PlacementSets {
    private final Catalog catalog;
    private final Fleet fleet;
    private final boolean onlyExplicit;
    private final Map<List<String>, List<BitSet>> byResources = new HashMap<>();

    public PlacementSets(Catalog catalog, Fleet fleet, boolean onlyExplicit) {
        this.catalog = catalog;
        this.fleet = fleet;
        this.onlyExplicit = onlyExplicit;
    }

    public List<BitSet> by(List<String> resources) {
        record Sized(BitSet nodes, double cpus, double memory) {}
        return byResources.computeIfAbsent(
                resources,
                absent -> resources.stream()
                        .flatMap(this::setsOf)
                        .distinct()
                        .map(set -> new Sized(set, total(set, BuiltIn.NCPUS), total(set, BuiltIn.MEM)))
                        .sorted(Comparator.comparingDouble(Sized::cpus).thenComparingDouble(Sized::memory))
                        .map(Sized::nodes)
                        .toList());
    }

    private Stream<BitSet> setsOf(String resource) {
        Map<String, BitSet> byValue = new LinkedHashMap<>();
        for (Berth berth : fleet.berths()) {
            List<String> values = NodeFit.groups(catalog, berth.available(), resource);
            for (String value : values.isEmpty() && !onlyExplicit ? List.of("") : values) {
                byValue.computeIfAbsent(value, absent -> new BitSet()).set(berth.index());
            }
        }
        return byValue.values().stream();
    }

    private double total(BitSet set, String resource) {
        return set.stream()
                .mapToDouble(index -> (double) fleet.berth(index).available().amount(resource))
                .sum();
    }
}
