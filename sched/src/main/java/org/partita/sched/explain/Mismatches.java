package org.partita.sched.explain;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Offers;
import org.partita.core.fit.Reason;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.Value;
import org.partita.sched.place.Demand;
import org.partita.sched.place.Scopes;
import org.partita.sched.timeline.Fleet;

/** Names the resource that leaves a chunk without any node, and what the nodes offer instead. */
final class Mismatches {
    private record Wish(BitSet among, Resources matched) {}

    private static final int MOST_OFFERS_NAMED = 10;

    private final Fleet fleet;
    private final Scopes scopes;
    private final Map<Wish, Reason> known = new HashMap<>();

    Mismatches(Fleet fleet, Scopes scopes) {
        this.fleet = fleet;
        this.scopes = scopes;
    }

    Optional<Reason> of(BitSet among, Demand demand) {
        return demand.terms().stream()
                .filter(term -> term.scope().isEmpty())
                .findFirst()
                .map(term -> known.computeIfAbsent(new Wish(among, term.matched()), wish -> of(among, wish.matched())));
    }

    private Reason of(BitSet serving, Resources matched) {
        BitSet scope = serving;
        for (Map.Entry<String, Value> asked : matched.values().entrySet()) {
            BitSet narrower = scopes.narrow(scope, asked.getKey(), asked.getValue());
            if (narrower.isEmpty() && !scope.isEmpty()) {
                return Offers.mismatch(Reason.Level.NODE, asked.getKey(), offerOf(scope, asked), asked.getValue());
            }
            scope = narrower;
        }
        return Obstacle.TOO_FEW_NODES.reason();
    }

    /** The largest of the numbers on offer, or a list of the other values. */
    private @Nullable Value offerOf(BitSet scope, Map.Entry<String, Value> asked) {
        Stream<Value> offers = scope.stream()
                .mapToObj(index -> fleet.berth(index).available().get(asked.getKey()))
                .filter(Objects::nonNull);
        if (asked.getValue() instanceof Quantity) {
            return offers.map(Quantity.class::cast)
                    .max(Comparator.comparingLong(Quantity::amount))
                    .orElse(null);
        }
        List<String> texts = new ArrayList<>(
                offers.map(Value::text).distinct().limit(MOST_OFFERS_NAMED + 1).toList());
        if (texts.size() > MOST_OFFERS_NAMED) {
            texts.set(MOST_OFFERS_NAMED, "...");
        }
        return texts.isEmpty() ? null : new Text(String.join(",", texts));
    }
}
