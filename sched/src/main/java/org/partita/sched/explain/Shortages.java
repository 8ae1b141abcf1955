package org.partita.sched.explain;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.partita.core.fit.Reason;
import org.partita.core.request.Place;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;
import org.partita.sched.place.Demand;
import org.partita.sched.place.Room;
import org.partita.sched.place.Term;
import org.partita.sched.timeline.Dimensions;

/** Names a resource of which a room has too little for a job. It remembers its sums, so the room must not change. */
final class Shortages {
    private record Key(BitSet scope, boolean byHost) {}

    private final Dimensions dimensions;
    private final Room room;
    private final Map<Key, Stock> stocks = new HashMap<>();

    Shortages(Dimensions dimensions, Room room) {
        this.dimensions = dimensions;
        this.room = room;
    }

    /** A chunk that is larger than any node's room, or a total that is larger than all room. Either proves a misfit. */
    Optional<Reason> of(Demand demand) {
        for (Term term : demand.terms()) {
            Optional<Reason> lack = lack(term.taken(), stock(term.scope(), false)::roomiest);
            if (lack.isPresent()) {
                return lack;
            }
        }
        boolean packed = demand.arrangement() == Place.Arrangement.PACK;
        Stock stock = stock(demand.scope(), packed);
        return lack(demand.taken(), packed ? stock::roomiest : dimension -> stock.total());
    }

    /** Whether a job needs a CPU and none of its nodes has one free. */
    boolean areAllBusy(Demand demand) {
        return demand.taken().amount(BuiltIn.NCPUS) > 0
                && stock(demand.scope(), false).total().free().get(dimensions.indexOf(BuiltIn.NCPUS)) == 0;
    }

    private Optional<Reason> lack(Resources taken, IntFunction<Stock.Supply> supplies) {
        for (Map.Entry<String, Value> entry : taken.values().entrySet()) {
            int dimension = dimensions.indexOf(entry.getKey());
            Stock.Supply supply = supplies.apply(dimension);
            if (entry.getValue() instanceof Quantity asked
                    && asked.amount() > supply.free().get(dimension)) {
                return Optional.of(new Reason.Insufficient(
                        Reason.Level.NODE,
                        entry.getKey(),
                        asked,
                        asked.withAmount(supply.free().get(dimension)),
                        asked.withAmount(supply.capacity().get(dimension))));
            }
        }
        return Optional.empty();
    }

    private Stock stock(BitSet scope, boolean byHost) {
        return stocks.computeIfAbsent(new Key(scope, byHost), key -> new Stock(dimensions, room, scope, byHost));
    }
}
