package org.partita.sched.place;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.partita.core.request.Place;
import org.partita.sched.timeline.Amounts;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.FreeIndex;
import org.partita.sched.timeline.Host;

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

    /** For each node, no less than its whole host has free. It is made when a host first fails a job. */
    private @Nullable FreeIndex byHost;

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

    @Override
    public int nextHost(Demand demand, int from) {
        Term hardest = demand.hardest();
        int at = next(hardest, from);
        while (at >= 0 && byHost != null) {
            int roomy = byHost.next(hardest.scope(), at, demand.need());
            if (roomy == at || roomy < 0) {
                return roomy;
            }
            at = next(hardest, roomy);
        }
        return at;
    }

    @Override
    public void letDownBy(Host host) {
        if (byHost == null) {
            byHost = index.boundless();
        }
        Amounts open = host.berths().stream()
                .map(berth -> room.openTo(berth, place))
                .reduce(fleet.dimensions().nothing(), Amounts::pooledWith);
        for (Berth berth : host.berths()) {
            byHost.set(berth.index(), open);
        }
    }

    @Override
    public int firstIn(BitSet nodes, int from) {
        return nodes.nextSetBit(from);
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
