package org.partita.core.fit;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** Compares an offered resource with a requested one, for a node, a queue or the server. */
public final class ResourceMatcher {
    private ResourceMatcher() {}

    /**
     * Compares a non-consumable resource. A number must be at least the requested amount, an unset boolean counts as
     * false, and every requested string must be among those offered.
     */
    public static boolean satisfies(@Nullable Value offered, Value requested) {
        if (requested instanceof Quantity quantity) {
            return quantity.amount() <= (offered instanceof Quantity has ? has.amount() : 0);
        }
        if (requested instanceof BooleanValue booleanValue) {
            return booleanValue.on() == (offered instanceof BooleanValue has && has.on());
        }
        return offered != null && strings(offered).containsAll(strings(requested));
    }

    /** Compares a non-consumable resource of a node, after normalizing both values. */
    public static boolean satisfies(String resource, @Nullable Value offered, Value requested) {
        return satisfies(offered == null ? null : normalize(resource, offered), normalize(resource, requested));
    }

    /** Normalizes a node's or a chunk's value for comparison. Host names are case-insensitive. */
    public static Value normalize(String resource, Value value) {
        return resource.equals(BuiltInResources.HOST) ? new Text(value.text().toLowerCase(Locale.ROOT)) : value;
    }

    /** Explains a failed {@link #satisfies}. */
    public static Reason mismatch(Reason.Level level, String resource, @Nullable Value offered, Value requested) {
        if (requested instanceof Quantity quantity) {
            return shortfall(level, resource, quantity, offered, 0);
        }
        String unset = requested instanceof BooleanValue ? "False" : "";
        return new Reason.Mismatch(level, resource, requested.text(), offered == null ? unset : offered.text());
    }

    /** Builds the reason that says that less is free than was requested. */
    public static Reason shortfall(
            Reason.Level level, String resource, Quantity requested, @Nullable Value offered, long assigned) {
        Quantity total = offered instanceof Quantity has ? has : requested.withAmount(0);
        Quantity free = total.withAmount(Math.max(0, total.amount() - assigned));
        return new Reason.Insufficient(level, resource, requested, free, total);
    }

    static List<String> strings(Value value) {
        return value instanceof TextList list ? list.items() : List.of(value.text());
    }
}
