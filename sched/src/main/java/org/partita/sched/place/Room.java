package org.partita.sched.place;

import java.util.BitSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
    private final Fleet fleet;
    private final Function<Track, Amounts> free;
    private final Predicate<Berth> included;

    private Room(Fleet fleet, Function<Track, Amounts> free, Predicate<Berth> included) {
        this.fleet = fleet;
        this.free = free;
        this.included = included;
    }

    static Room empty(Fleet fleet, Predicate<Berth> included) {
        return new Room(fleet, Track::capacity, included);
    }

    static Room during(Fleet fleet, Window window) {
        return new Room(
                fleet, track -> track.freeDuring(window), window.hasBegun() ? Berth::isUsableNow : Berth::isUsable);
    }

    Room within(BitSet nodes) {
        return new Room(fleet, free, included.and(berth -> nodes.get(berth.index())));
    }

    public Stream<Berth> berths(BitSet scope) {
        return scope.stream().mapToObj(fleet::berth).filter(included);
    }

    public Amounts free(Berth berth) {
        return berth.free(free);
    }

    /** Whether the jobs on a node and its host leave the seats that a job with this place would take there. */
    public boolean seats(Berth berth, Place place) {
        return seats(berth, free(berth), place);
    }

    /** What a job with this place could take on a node. */
    Amounts openTo(Berth berth, Place place) {
        Amounts left = free(berth);
        return included.test(berth) && seats(berth, left, place)
                ? left
                : fleet.dimensions().nothing();
    }

    /** How many of a term's chunks a node can take beside those that their job has put there. */
    int holds(Berth berth, Term term, Place place, @Nullable Amounts own) {
        if (!term.scope().get(berth.index())) {
            return 0;
        }
        Amounts left = openTo(berth, place);
        return (own == null ? left : left.minus(own)).timesCovering(term.need(), term.count());
    }

    private boolean seats(Berth berth, Amounts left, Place place) {
        Placement.Exclusion exclusion = berth.exclusion(place);
        return left.get(Dimensions.SEATS) >= Dimensions.seatsOnNode(exclusion)
                && free.apply(berth.host().track()).get(Dimensions.SEATS) >= Dimensions.seatsOnHost(exclusion);
    }
}
