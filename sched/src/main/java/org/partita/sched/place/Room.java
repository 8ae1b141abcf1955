package org.partita.sched.place;

import java.util.BitSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Placement;
import org.partita.core.request.Place;
import org.partita.sched.timeline.Amounts;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Dimensions;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.Track;
import org.partita.sched.timeline.Window;

/** What the nodes have free under one assumption: during a window, or with no job running at all. */
public final class Room {
    /** Skips nodes that cannot have room. It may stop at one that has none. */
    private interface Skip {
        int next(int from, Amounts need);
    }

    private final Fleet fleet;
    private final Function<Track, Amounts> free;
    private final Predicate<Berth> included;
    private final Skip skip;

    private Room(Fleet fleet, Function<Track, Amounts> free, Predicate<Berth> included, Skip skip) {
        this.fleet = fleet;
        this.free = free;
        this.included = included;
        this.skip = skip;
    }

    /** These nodes, idle. */
    public static Room empty(Fleet fleet, Predicate<Berth> included) {
        return new Room(fleet, Track::capacity, included, (from, need) -> from);
    }

    /** The usable nodes during a window that starts now. */
    public static Room fromNow(Fleet fleet, Window window) {
        return new Room(fleet, track -> track.freeDuring(window), Berth::isUsable, fleet::nextWithFree);
    }

    /** The usable nodes during a later window. Only those that some span has left by then can have more than now. */
    static Room later(Fleet fleet, Window window, BitSet relieved) {
        return new Room(fleet, track -> track.freeDuring(window), Berth::isUsable, (from, need) -> {
            int freeNow = fleet.nextWithFree(from, need);
            int freeLater = relieved.nextSetBit(from);
            return freeNow < 0 || (freeLater >= 0 && freeLater < freeNow) ? freeLater : freeNow;
        });
    }

    public Stream<Berth> berths(BitSet scope) {
        return scope.stream().mapToObj(fleet::berth).filter(included);
    }

    public Amounts free(Berth berth) {
        return free.apply(berth.track());
    }

    /** Whether the jobs on a node and its host leave the seats that a job with this place would take there. */
    public boolean seats(Berth berth, Place place) {
        return seats(berth, free(berth), place);
    }

    /** How many of a term's chunks a node can take beside those that their job has put there. */
    int holds(Berth berth, Term term, Place place, @Nullable Amounts own) {
        if (!included.test(berth) || !term.scope().get(berth.index())) {
            return 0;
        }
        Amounts left = free(berth);
        int times = (own == null ? left : left.minus(own)).timesCovering(term.need(), term.count());
        return times > 0 && seats(berth, left, place) ? times : 0;
    }

    /** The first node from an index on that is worth trying for a term. */
    @Nullable
    Berth nextCandidate(Term term, int from) {
        int inScope = term.scope().nextSetBit(from);
        while (inScope >= 0) {
            int promising = skip.next(inScope, term.need());
            if (promising == inScope) {
                return fleet.berth(inScope);
            }
            inScope = promising < 0 ? -1 : term.scope().nextSetBit(promising);
        }
        return null;
    }

    private boolean seats(Berth berth, Amounts left, Place place) {
        Placement.Exclusion exclusion = NodeFit.exclusion(berth.node(), place);
        return left.get(Dimensions.SEATS) >= Dimensions.seatsOnNode(exclusion)
                && free.apply(berth.host().track()).get(Dimensions.SEATS) >= Dimensions.seatsOnHost(exclusion);
    }
}
