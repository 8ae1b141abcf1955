package org.partita.sched.place;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.partita.core.request.Place;
import org.partita.sched.timeline.Host;

/**
 * Puts each chunk on the first node that has room. For chunks that are all alike, that finds a fit whenever there is
 * one. For a mixed select it is bin packing, so the search goes back and tries other nodes, for a bounded number of
 * steps. It may be run again after its room has shrunk, and then skips what has failed before.
 */
final class Search {
    private static final int MOST_STEPS_AFTER_FIRST_FIT = 20_000;

    private final Demand demand;
    private final Room room;
    private final Candidates candidates;

    /** No earlier position is any use to the hardest chunk. It is -1 once a run has found nothing. */
    private int frontier;

    private int steps;
    private boolean backtracking;
    private boolean gaveUp;

    Search(Demand demand, Room room, Candidates candidates) {
        this.demand = demand;
        this.room = room;
        this.candidates = candidates;
    }

    Optional<Assignment> run() {
        if (frontier < 0) {
            return Optional.empty();
        }
        steps = 0;
        gaveUp = false;
        Optional<Draft> found = demand.arrangement() == Place.Arrangement.PACK ? onOneHost() : anywhere();
        frontier = found.isPresent() ? frontier : -1;
        return found.map(Draft::toAssignment);
    }

    boolean gaveUp() {
        return gaveUp;
    }

    /** Counting is cheap, and spares most mixed selects that do not fit from going back and forth. */
    private boolean countsAllow() {
        return demand.terms().size() == 1 || Gauge.allOf(demand).allMatch(gauge -> gauge.fillsFrom(candidates, room));
    }

    private Optional<Draft> anywhere() {
        Optional<Draft> found = countsAllow() ? among(candidates, frontier) : Optional.empty();
        found.ifPresent(draft -> frontier = draft.firstPosition());
        return found;
    }

    private Optional<Draft> onOneHost() {
        Set<Host> tried = new HashSet<>();
        for (int at = candidates.nextHost(demand, frontier); at >= 0; at = candidates.nextHost(demand, at + 1)) {
            Host host = candidates.at(at).host();
            if (tried.add(host)) {
                Optional<Draft> found = among(Candidates.listed(host.berths()), 0);
                if (found.isPresent()) {
                    frontier = at;
                    return found;
                }
                candidates.letDownBy(host);
            }
        }
        return Optional.empty();
    }

    private Optional<Draft> among(Candidates nodes, int start) {
        Draft draft = new Draft(demand, room, nodes);
        backtracking = false;
        int from = start;
        while (!draft.isComplete()) {
            int at = firstAccepted(draft, nodes, from);
            if (at >= 0) {
                draft.push(at);
                from = draft.firstPositionToTry();
            } else if (retreat(draft)) {
                from = draft.pop() + 1;
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(draft);
    }

    private int firstAccepted(Draft draft, Candidates nodes, int from) {
        for (int at = nodes.next(draft.nextTerm(), from); at >= 0; at = nodes.next(draft.nextTerm(), at + 1)) {
            steps += backtracking ? 1 : 0;
            if (draft.accepts(nodes.at(at))) {
                return at;
            }
        }
        return -1;
    }

    /** Goes back to the last chunk whose moving could help, and says whether there is one. */
    private boolean retreat(Draft draft) {
        if (!backtracking && draft.termIndex() == 0) {
            return false;
        }
        backtracking = true;
        // First fit is exact for the last term, so moving its own chunks gains nothing.
        while (draft.termIndex() == demand.terms().size() - 1 && draft.hasBegunTerm()) {
            draft.pop();
        }
        if (draft.isEmpty()) {
            return false;
        }
        gaveUp = gaveUp || steps > MOST_STEPS_AFTER_FIRST_FIT;
        return !gaveUp;
    }
}
