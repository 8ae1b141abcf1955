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
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.Tenure;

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

    /**
     * A demand within the sets that could hold it; nothing if none could and it may not span them.
     *
     * @param keys the resources that make the sets, unless its place names a group, which it can never span
     */
    public Optional<Demand> confine(Demand demand, List<String> keys, boolean maySpan, Predicate<Demand> couldFit) {
        String group = demand.place().group();
        List<String> resources = group != null ? List.of(group) : keys;
        if (resources.isEmpty() || !couldFit.test(demand)) {
            return Optional.of(demand);
        }
        List<BitSet> fitting = by(resources).stream()
                .filter(set -> couldFit.test(demand.within(List.of(set))))
                .toList();
        return fitting.isEmpty() && (group != null || !maySpan)
                ? Optional.empty()
                : Optional.of(demand.within(fitting));
    }

    private List<BitSet> by(List<String> resources) {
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
                .mapToObj(fleet::berth)
                .filter(berth -> berth.tenure().equals(Tenure.OWN))
                .mapToDouble(berth -> (double) berth.available().amount(resource))
                .sum();
    }
}
