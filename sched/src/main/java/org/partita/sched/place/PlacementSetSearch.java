package org.partita.sched.place;

import java.util.List;
import java.util.Optional;

/**
 * Searches each of a demand's placement sets in turn, or all nodes if it has none. It may be run again as the free
 * resources shrink.
 */
final class PlacementSetSearch {
    private final List<FirstFitSearch> searches;

    PlacementSetSearch(ResourceDemand demand, NodeAvailability availability, CandidateNodes candidates) {
        searches = demand.placementSets().isEmpty()
                ? List.of(new FirstFitSearch(demand, availability, candidates))
                : demand.placementSets().stream()
                        .map(set -> new FirstFitSearch(demand, availability.within(set), candidates.within(set)))
                        .toList();
    }

    Optional<NodeAssignment> run() {
        for (FirstFitSearch search : searches) {
            Optional<NodeAssignment> found = search.run();
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    boolean hasGivenUp() {
        return searches.stream().anyMatch(FirstFitSearch::hasGivenUp);
    }
}
