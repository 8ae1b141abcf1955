package org.partita.core.value;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Values by resource name, in the order they were given. */
public record Resources(@JsonValue Map<String, Value> values) {
    public static final Resources NONE = new Resources(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Resources {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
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
        Map<String, Value> changed = new LinkedHashMap<>(values);
        changed.put(name, value);
        return new Resources(changed);
    }

    public Resources without(String name) {
        return only(other -> !other.equals(name));
    }

    /** Those that the others do not name. */
    public Resources except(Resources others) {
        return others.isEmpty() ? this : only(name -> !others.has(name));
    }

    public Resources only(Predicate<String> wanted) {
        Map<String, Value> kept = new LinkedHashMap<>(values);
        kept.keySet().removeIf(wanted.negate());
        return new Resources(kept);
    }

    /** These values, followed by the defaults that they do not name. */
    public Resources orElse(Resources defaults) {
        if (defaults.isEmpty()) {
            return this;
        }
        Map<String, Value> merged = new LinkedHashMap<>(values);
        defaults.values.forEach(merged::putIfAbsent);
        return new Resources(merged);
    }

    /** Adds the other's quantities to these. */
    public Resources plus(Resources other) {
        return plus(other, 1);
    }

    /** Adds a multiple of the other's quantities to these. */
    public Resources plus(Resources other, long factor) {
        Map<String, Value> sum = new LinkedHashMap<>(values);
        other.values.forEach((name, value) -> {
            if (value instanceof Quantity quantity) {
                Quantity added = quantity.times(factor);
                boolean present = sum.get(name) instanceof Quantity before && before.amount() != 0;
                sum.put(name, present ? added.withAmount(Math.addExact(amount(name), added.amount())) : added);
            }
        });
        return new Resources(sum);
    }

    /** With sizes as PBS shows what is assigned. */
    public Resources inKilobytes() {
        Map<String, Value> shown = new LinkedHashMap<>(values);
        shown.replaceAll((name, value) -> value instanceof Size size ? Size.kilobytesOf(size.bytes()) : value);
        return new Resources(shown);
    }

    public Resources sorted() {
        return new Resources(new TreeMap<>(values));
    }
}
