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
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.Value;
import org.partita.sched.place.EligibleNodes;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.NodeIndex;

/** Finds the non-consumable resource for which no node matches a chunk, and says what the nodes offer instead. */
final class MismatchExplainer {
    private record CacheKey(BitSet among, Resources matched) {}

    private static final int MAX_OFFERS_LISTED = 10;

    private final NodeIndex nodeIndex;
    private final EligibleNodes eligibleNodes;
    private final Map<CacheKey, Reason> cache = new HashMap<>();

    MismatchExplainer(NodeIndex nodeIndex, EligibleNodes eligibleNodes) {
        this.nodeIndex = nodeIndex;
        this.eligibleNodes = eligibleNodes;
    }

    Optional<Reason> explain(BitSet among, ResourceDemand demand) {
        return demand.chunkGroups().stream()
                .filter(group -> group.matchingNodes().isEmpty())
                .findFirst()
                .map(group -> cache.computeIfAbsent(
                        new CacheKey(among, group.matched()), key -> explain(among, key.matched())));
    }

    private Reason explain(BitSet serving, Resources matched) {
        BitSet scope = serving;
        for (Map.Entry<String, Value> asked : matched.values().entrySet()) {
            BitSet narrower = eligibleNodes.narrow(scope, asked.getKey(), asked.getValue());
            if (narrower.isEmpty() && !scope.isEmpty()) {
                return ResourceMatcher.mismatch(
                        Reason.Level.NODE, asked.getKey(), describeOffers(scope, asked), asked.getValue());
            }
            scope = narrower;
        }
        return ReasonCode.TOO_FEW_NODES.reason();
    }

    /** Returns the largest value on offer for a numeric resource, or a list of the values on offer for any other. */
    private @Nullable Value describeOffers(BitSet scope, Map.Entry<String, Value> asked) {
        Stream<Value> offers = scope.stream()
                .mapToObj(index -> nodeIndex.nodeSlot(index).available().get(asked.getKey()))
                .filter(Objects::nonNull);
        if (asked.getValue() instanceof Quantity) {
            return offers.map(Quantity.class::cast)
                    .max(Comparator.comparingLong(Quantity::amount))
                    .orElse(null);
        }
        List<String> texts = new ArrayList<>(
                offers.map(Value::text).distinct().limit(MAX_OFFERS_LISTED + 1).toList());
        if (texts.size() > MAX_OFFERS_LISTED) {
            texts.set(MAX_OFFERS_LISTED, "...");
        }
        return texts.isEmpty() ? null : new Text(String.join(",", texts));
    }
}
