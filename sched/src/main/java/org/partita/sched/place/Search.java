package org.partita.sched.place;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.request.Place;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.Host;
import org.partita.sched.timeline.Window;

/**
 * Puts each chunk on the first node that has room. For chunks that are all alike, that finds a fit whenever there is
 * one. For a mixed select it is bin packing, so the search goes back and tries other nodes, for a bounded number of steps.
 */
public final class Search {
    private static final int MOST_STEPS_AFTER_FIRST_FIT = 20_000;

    /** The nodes to try, in order. */
    private interface Candidates {
        @Nullable
        Berth next(Term term, int from);
    }

    private final Demand demand;
    private final Room room;
    private int steps;
    private boolean backtracking;
    private boolean gaveUp;

    public Search(Demand demand, Room room) {
        this.demand = demand;
        this.room = room;
    }

    /** Where a job can start now and stay for a window, if its pools allow that too. */
    public static Optional<Assignment> fromNow(Fleet fleet, Demand demand, Window window) {
        return demand.fitsPools(window) ? new Search(demand, Room.fromNow(fleet, window)).run() : Optional.empty();
    }

    public Optional<Assignment> run() {
        return demand.arrangement() == Place.Arrangement.PACK ? onOneHost() : among(room::nextCandidate);
    }

    /** After a run that found nothing: whether it is certain that there is nothing to find. */
    public boolean provedImpossible() {
        return !gaveUp || Gauge.allOf(demand, room).anyMatch(gauge -> !gauge.isEnough());
    }

    private Optional<Assignment> onOneHost() {
        Term hardest = demand.terms().get(0);
        Set<Host> tried = new HashSet<>();
        for (Berth berth = room.nextCandidate(hardest, 0);
                berth != null;
                berth = room.nextCandidate(hardest, berth.index() + 1)) {
            Host host = berth.host();
            Optional<Assignment> found =
                    tried.add(host) ? among((term, from) -> host.firstFrom(from)) : Optional.empty();
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private Optional<Assignment> among(Candidates candidates) {
        Draft draft = new Draft(demand, room);
        backtracking = false;
        int from = 0;
        while (!draft.isComplete()) {
            Berth berth = firstAccepted(draft, candidates, from);
            if (berth != null) {
                draft.push(berth);
                from = draft.firstIndexToTry();
            } else if (retreat(draft)) {
                from = draft.pop().index() + 1;
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(draft.toAssignment());
    }

    private @Nullable Berth firstAccepted(Draft draft, Candidates candidates, int from) {
        for (Berth berth = candidates.next(draft.nextTerm(), from);
                berth != null;
                berth = candidates.next(draft.nextTerm(), berth.index() + 1)) {
            steps += backtracking ? 1 : 0;
            if (draft.accepts(berth)) {
                return berth;
            }
        }
        return null;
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
