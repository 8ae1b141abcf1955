package org.partita.sched.place;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.partita.core.request.Place;
import org.partita.sched.timeline.HostSlots;

/**
 * Places each chunk on the first node that has room for it.
 *
 * <p>If all chunks are alike, first fit finds a placement whenever there is one. A mixed select is a bin packing
 * problem, so the search backtracks and tries other nodes, for a bounded number of steps. The search may be run again
 * after the free resources have shrunk, and then skips the nodes that failed before.
 */
final class FirstFitSearch {
    private static final int MAX_BACKTRACKING_STEPS = 20_000;

    private final ResourceDemand demand;
    private final NodeAvailability availability;
    private final CandidateNodes candidates;

    /**
     * The position at which the next run starts, since no earlier node is of use to the hardest chunk. It is -1 once a
     * run has found nothing.
     */
    private int resumePosition;

    private int steps;
    private boolean backtracking;
    private boolean hasGivenUp;

    FirstFitSearch(ResourceDemand demand, NodeAvailability availability, CandidateNodes candidates) {
        this.demand = demand;
        this.availability = availability;
        this.candidates = candidates;
    }

    Optional<NodeAssignment> run() {
        if (resumePosition < 0) {
            return Optional.empty();
        }
        steps = 0;
        hasGivenUp = false;
        Optional<PartialAssignment> found =
                demand.arrangement() == Place.Arrangement.PACK ? placeOnOneHost() : placeAnywhere();
        resumePosition = found.isPresent() ? resumePosition : -1;
        return found.map(PartialAssignment::toAssignment);
    }

    boolean hasGivenUp() {
        return hasGivenUp;
    }

    /** Counting is cheap, and rejects most mixed selects that do not fit without any backtracking. */
    private boolean countsAllowFit() {
        return demand.chunkGroups().size() == 1
                || ChunkFitCounter.allOf(demand)
                        .allMatch(counter -> counter.countUntilEnough(candidates, availability));
    }

    private Optional<PartialAssignment> placeAnywhere() {
        Optional<PartialAssignment> found =
                countsAllowFit() ? placeAmong(candidates, resumePosition) : Optional.empty();
        found.ifPresent(partial -> resumePosition = partial.firstPosition());
        return found;
    }

    private Optional<PartialAssignment> placeOnOneHost() {
        Set<HostSlots> tried = new HashSet<>();
        for (int at = candidates.nextHost(demand, resumePosition); at >= 0; at = candidates.nextHost(demand, at + 1)) {
            HostSlots host = candidates.at(at).host();
            if (tried.add(host)) {
                Optional<PartialAssignment> found = placeAmong(CandidateNodes.of(host.nodeSlots()), 0);
                if (found.isPresent()) {
                    resumePosition = at;
                    return found;
                }
                candidates.reportHostTooFull(host);
            }
        }
        return Optional.empty();
    }

    private Optional<PartialAssignment> placeAmong(CandidateNodes nodes, int start) {
        PartialAssignment partial = new PartialAssignment(demand, availability, nodes);
        backtracking = false;
        int from = start;
        while (!partial.isComplete()) {
            int at = firstAccepted(partial, nodes, from);
            if (at >= 0) {
                partial.push(at);
                from = partial.firstPositionToTry();
            } else if (backtrack(partial)) {
                from = partial.pop() + 1;
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(partial);
    }

    private int firstAccepted(PartialAssignment partial, CandidateNodes nodes, int from) {
        for (int at = nodes.next(partial.nextGroup(), from); at >= 0; at = nodes.next(partial.nextGroup(), at + 1)) {
            steps += backtracking ? 1 : 0;
            if (partial.accepts(nodes.at(at))) {
                return at;
            }
        }
        return -1;
    }

    /** Backtracks to the last chunk that could usefully be moved, and returns whether there is one. */
    private boolean backtrack(PartialAssignment partial) {
        if (!backtracking && partial.groupIndex() == 0) {
            return false;
        }
        backtracking = true;
        // First fit is exact for the last chunk group, so moving that group's own chunks gains nothing.
        while (partial.groupIndex() == demand.chunkGroups().size() - 1 && partial.hasBegunGroup()) {
            partial.pop();
        }
        if (partial.isEmpty()) {
            return false;
        }
        hasGivenUp = hasGivenUp || steps > MAX_BACKTRACKING_STEPS;
        return !hasGivenUp;
    }
}
