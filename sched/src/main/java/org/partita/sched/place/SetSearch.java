package org.partita.sched.place;

import java.util.List;
import java.util.Optional;

/** Searches each of a demand's placement sets in turn, or all nodes if it has none. It may be run again as its room shrinks. */
final class SetSearch {
    private final List<Search> searches;

    SetSearch(Demand demand, Room room, Candidates candidates) {
        searches = demand.sets().isEmpty()
                ? List.of(new Search(demand, room, candidates))
                : demand.sets().stream()
                        .map(set -> new Search(demand, room.within(set), candidates.within(set)))
                        .toList();
    }

    Optional<Assignment> run() {
        for (Search search : searches) {
            Optional<Assignment> found = search.run();
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    boolean gaveUp() {
        return searches.stream().anyMatch(Search::gaveUp);
    }
}
