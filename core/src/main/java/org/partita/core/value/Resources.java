package org.partita.core.value;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Values by resource name, in the order they were given. */
public record Resources(@JsonValue Map<String, Value> values) {
    public static final Resources NONE = new Resources(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Resources {
        values = NamedValues.copyOf(values);
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public @Nullable Value get(String name) {
        return values.get(name);
    }

    /** The amount of a quantity; 0 when it is absent. */
    public long amount(String name) {
        return values.get(name) instanceof Quantity quantity ? quantity.amount() : 0;
    }

    public Resources with(String name, Value value) {
        return merged(Map.of(name, value), (before, given) -> given);
    }

    public Resources without(String name) {
        return filter(other -> !other.equals(name));
    }

    /** Returns the resources whose names are not among the others. */
    public Resources except(Resources others) {
        return others.isEmpty() ? this : filter(name -> !others.has(name));
    }

    public Resources filter(Predicate<String> wanted) {
        Map<String, Value> kept = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            if (wanted.test(name)) {
                kept.put(name, value);
            }
        });
        return kept.size() == values.size() ? this : new Resources(kept);
    }

    /** Returns these values, followed by the defaults for the names that are missing here. */
    public Resources withDefaults(Resources defaults) {
        return merged(defaults.values, (own, fallback) -> own == null ? fallback : null);
    }

    /** Adds the other's quantities to these. */
    public Resources plus(Resources other) {
        return plus(other, 1);
    }

    /** Adds a multiple of the other's quantities to these. See {@link Quantity#plusSaturating}. */
    public Resources plus(Resources other, long factor) {
        return sum(other, (own, added) -> own.plusSaturating(added, factor));
    }

    /**
     * Adds a multiple of the other's quantities, and throws ArithmeticException on overflow. Use it where the request
     * can be refused.
     */
    public Resources plusExact(Resources other, long factor) {
        return sum(other, (own, added) -> own.plus(added.times(factor)));
    }

    private Resources sum(Resources other, BinaryOperator<Quantity> add) {
        return merged(
                other.values,
                (own, value) -> value instanceof Quantity added
                        ? add.apply(added.withAmount(own instanceof Quantity before ? before.amount() : 0), added)
                        : null);
    }

    /** Returns these values with sizes in kilobytes, which is how PBS shows assigned resources. */
    public Resources inKilobytes() {
        Map<String, Value> shown = new LinkedHashMap<>(values);
        shown.replaceAll((name, value) -> value instanceof Size size ? Size.kilobytesOf(size.bytes()) : value);
        return new Resources(shown);
    }

    public boolean hasSameNamesInOrder(Resources other) {
        return NamedValues.copyOf(values).hasSameNamesInOrder(NamedValues.copyOf(other.values));
    }

    public Resources sorted() {
        return new Resources(new TreeMap<>(values));
    }

    private Resources merged(Map<String, Value> other, BiFunction<@Nullable Value, Value, @Nullable Value> merge) {
        return other.isEmpty() ? this : new Resources(NamedValues.copyOf(values).merged(other, merge));
    }
}
