package org.partita.sched.place;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.partita.core.request.Place;
import org.partita.sched.timeline.Amounts;
import org.partita.sched.timeline.Berth;

/** The chunks that a search has placed so far, term by term. The last one can be taken back. */
final class Draft {
    private final Demand demand;
    private final Room room;
    private final Candidates candidates;
    private final List<Assignment.Pick> picks = new ArrayList<>();
    private final List<Integer> positions = new ArrayList<>();
    private final Map<Berth, Amounts> taken = new HashMap<>();

    /** The hosts or nodes that have the one chunk that the arrangement allows them. */
    private final Set<Object> occupied = new HashSet<>();

    private int term;
    private int placedOfTerm;

    Draft(Demand demand, Room room, Candidates candidates) {
        this.demand = demand;
        this.room = room;
        this.candidates = candidates;
    }

    boolean isEmpty() {
        return picks.isEmpty();
    }

    boolean isComplete() {
        return term == demand.terms().size();
    }

    /** The number of the term that the next chunk belongs to. */
    int termIndex() {
        return term;
    }

    boolean hasBegunTerm() {
        return placedOfTerm > 0;
    }

    Term nextTerm() {
        return demand.terms().get(term);
    }

    int firstPosition() {
        return positions.get(0);
    }

    /** Chunks of one term are interchangeable, so none goes to an earlier node than the one before it. */
    int firstPositionToTry() {
        return placedOfTerm == 0 ? 0 : positions.get(positions.size() - 1);
    }

    boolean accepts(Berth berth) {
        return !occupied.contains(unitOf(berth)) && room.holds(berth, nextTerm(), demand.place(), taken.get(berth)) > 0;
    }

    void push(int position) {
        Berth berth = candidates.at(position);
        positions.add(position);
        picks.add(new Assignment.Pick(nextTerm(), berth));
        taken.merge(berth, nextTerm().need(), Amounts::plus);
        if (demand.arrangement() == Place.Arrangement.SCATTER || demand.arrangement() == Place.Arrangement.VSCATTER) {
            occupied.add(unitOf(berth));
        }
        if (++placedOfTerm == nextTerm().count()) {
            term++;
            placedOfTerm = 0;
        }
    }

    /** Returns the position that the chunk had. */
    int pop() {
        Assignment.Pick last = picks.remove(picks.size() - 1);
        taken.merge(last.berth(), last.term().need(), Amounts::minus);
        occupied.remove(unitOf(last.berth()));
        if (placedOfTerm-- == 0) {
            term--;
            placedOfTerm = last.term().count() - 1;
        }
        return positions.remove(positions.size() - 1);
    }

    Assignment toAssignment() {
        return new Assignment(demand, picks);
    }

    private Object unitOf(Berth berth) {
        return demand.arrangement() == Place.Arrangement.SCATTER ? berth.host() : berth;
    }
}
