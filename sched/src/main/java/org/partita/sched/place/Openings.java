package org.partita.sched.place;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.partita.core.request.Place;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.FreeIndex;
import org.partita.sched.timeline.Window;

/** Finds places in a room. Each search goes on from where the last one like it stopped, so the room may only shrink. */
public final class Openings {
    private final Fleet fleet;
    private final FreeIndex upperBound;
    private final Room room;
    private final Map<Place.Sharing, Sieve> sieves = new EnumMap<>(Place.Sharing.class);
    private final Map<Demand, SetSearch> searches = new HashMap<>();

    private final Map<Demand, SetSearch> leastBurdened = new HashMap<>();
    private @Nullable Candidates byBurden;

    private Openings(Fleet fleet, FreeIndex upperBound, Room room) {
        this.fleet = fleet;
        this.upperBound = upperBound;
        this.room = room;
    }

    /** On these nodes, if they were idle. */
    public static Openings whenIdle(Fleet fleet, Predicate<Berth> included) {
        return new Openings(fleet, fleet.capacities(), Room.empty(fleet, included));
    }

    /** On the usable nodes, during a window that starts now. */
    public static Openings fromNow(Fleet fleet, Window window) {
        return new Openings(fleet, fleet.freeNow(), Room.during(fleet, window));
    }

    /** On the usable nodes, during a window that starts later. Guests have left by then, and nodes have woken. */
    public static Openings during(Fleet fleet, Window window) {
        return new Openings(fleet, fleet.capacities(), Room.during(fleet, window));
    }

    public Room room() {
        return room;
    }

    /** Pools are not considered. */
    public Optional<Assignment> find(Demand demand) {
        return searchFor(demand).run();
    }

    /** The same, on the nodes that node_sort_key prefers as they are used now. */
    public Optional<Assignment> findBest(Demand demand) {
        Optional<Assignment> any = find(demand);
        if (any.isEmpty() || fleet.orderByUse().isEmpty()) {
            return any;
        }
        Sieve sieve = sieveFor(demand.place());
        List<Berth> berths = IntStream.iterate(
                        sieve.next(demand.least(), 0), at -> at >= 0, at -> sieve.next(demand.least(), at + 1))
                .mapToObj(fleet::berth)
                .sorted(fleet.orderByUse().get())
                .toList();
        return new SetSearch(demand, room, Candidates.listed(berths)).run().or(() -> any);
    }

    /** The same as {@link #find}, on nodes that are awake and whose guests have least to lose. */
    public Optional<Assignment> findLeastBurdened(Demand demand) {
        return find(demand)
                .map(any -> !any.claims().areBurdened()
                        ? any
                        : leastBurdened
                                .computeIfAbsent(demand, absent -> new SetSearch(demand, room, byBurden()))
                                .run()
                                .orElse(any));
    }

    /** Like {@link #find}, for a demand that will not be asked about again. */
    public boolean hold(Demand demand) {
        return new SetSearch(demand, room, sieveFor(demand.place())).run().isPresent();
    }

    /** Whether it is certain that a demand has no place. A search that ran out of steps proves nothing. */
    public boolean ruleOut(Demand demand) {
        SetSearch search = searchFor(demand);
        return search.run().isEmpty() && !search.gaveUp();
    }

    private Candidates byBurden() {
        if (byBurden == null) {
            byBurden = Candidates.listed(fleet.berths().stream()
                    .sorted(Comparator.comparingInt(Berth::burden))
                    .toList());
        }
        return byBurden;
    }

    private SetSearch searchFor(Demand demand) {
        return searches.computeIfAbsent(demand, absent -> new SetSearch(demand, room, sieveFor(demand.place())));
    }

    private Sieve sieveFor(Place place) {
        return sieves.computeIfAbsent(place.sharing(), absent -> new Sieve(fleet, upperBound, room, place));
    }
}
