package org.partita.sched.place;

import org.partita.core.request.Place;
import org.partita.sched.timeline.Amounts;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.FreeIndex;

/**
 * The fleet in its fill order, less the nodes that lack room. It starts from an index that may promise too much, since
 * that knows nothing of top jobs or exclusive places, and corrects its own copy wherever it is let down. So a node costs
 * one look, however many jobs pass it by.
 */
final class Sieve implements Candidates {
    private final Fleet fleet;
    private final Room room;
    private final Place place;
    private FreeIndex index;
    private boolean ownsIndex;

    Sieve(Fleet fleet, FreeIndex upperBound, Room room, Place place) {
        this.fleet = fleet;
        this.room = room;
        this.place = place;
        index = upperBound;
    }

    @Override
    public int next(Term term, int from) {
        int at = index.next(term.scope(), from, term.need());
        while (at >= 0 && !confirm(fleet.berth(at), term.need())) {
            at = index.next(term.scope(), at + 1, term.need());
        }
        return at;
    }

    @Override
    public Berth at(int position) {
        return fleet.berth(position);
    }

    private boolean confirm(Berth berth, Amounts need) {
        Amounts open = room.openTo(berth, place);
        if (open.covers(need)) {
            return true;
        }
        if (!ownsIndex) {
            index = index.copy();
            ownsIndex = true;
        }
        index.set(berth.index(), open);
        return false;
    }
}
