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

    private Gauge(Demand demand, Term term, Room room) {
        this.demand = demand;
        this.term = term;
        for (Berth berth = room.nextCandidate(term, 0);
                berth != null;
                berth = room.nextCandidate(term, berth.index() + 1)) {
            recount(berth, room);
        }
    }

    /** One for the job as a whole and then, if it has several terms, one for each. They are made on demand. */
    static Stream<Gauge> allOf(Demand demand, Room room) {
        List<Term> several = demand.terms().size() == 1 ? List.of() : demand.terms();
        return Stream.concat(Stream.of(demand.least()), several.stream()).map(term -> new Gauge(demand, term, room));
    }

    boolean isEnough() {
        return total >= term.count();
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
