package org.partita.sched.place;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.request.Place;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Host;

/**
 * Counts how many chunks of one term the nodes could take if the job had no others. Too few proves that the job does
 * not fit, and one node's count can be changed without a look at the rest.
 */
final class Gauge {
    private final Demand demand;
    private final Term term;
    private final Map<Berth, Integer> byBerth = new HashMap<>();
    private final Map<Host, Long> byHost = new HashMap<>();
    private long total;

    private Gauge(Demand demand, Term term) {
        this.demand = demand;
        this.term = term;
    }

    /** One for the job as a whole and then, if it has several terms, one for each. None has counted anything yet. */
    static Stream<Gauge> allOf(Demand demand) {
        List<Term> several = demand.terms().size() == 1 ? List.of() : demand.terms();
        return Stream.concat(Stream.of(demand.least()), several.stream()).map(term -> new Gauge(demand, term));
    }

    boolean isEnough() {
        return total >= term.count();
    }

    /** Counts nodes only until it has enough, and says whether it got there. */
    boolean fillsFrom(Candidates candidates, Room room) {
        for (int at = candidates.next(term, 0); at >= 0; at = candidates.next(term, at + 1)) {
            recount(candidates.at(at), room);
            if (isEnough()) {
                return true;
            }
        }
        return false;
    }

    Stream<Berth> berthsWithRoom() {
        return byBerth.keySet().stream();
    }

    void recount(Berth berth, Room room) {
        int holds = room.holds(berth, term, demand.place(), null);
        int counted = demand.arrangement() == Place.Arrangement.VSCATTER ? Math.min(1, holds) : holds;
        Integer before = counted == 0 ? byBerth.remove(berth) : byBerth.put(berth, counted);
        long gain = counted - (before == null ? 0L : before);
        if (gain != 0) {
            long onHost = byHost.merge(berth.host(), gain, Long::sum);
            total += usableOf(onHost) - usableOf(onHost - gain);
        }
    }

    /** Corrects the nodes that have lost room since they were counted. */
    void recountAll(Room room) {
        List.copyOf(byBerth.keySet()).forEach(berth -> recount(berth, room));
    }

    private long usableOf(long onOneHost) {
        return switch (demand.arrangement()) {
            case FREE, VSCATTER -> onOneHost;
            case SCATTER -> Math.min(1, onOneHost);
            case PACK -> onOneHost < term.count() ? 0 : onOneHost;
        };
    }
}
