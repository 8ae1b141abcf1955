package org.partita.core.attribute;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** The attributes that have been set on one object, read through their declarations. */
public record Settings(Map<String, Value> values, Map<String, Resources> resources) {
    public static final Settings NONE = new Settings(Map.of(), Map.of());

    public Settings {
        values = sorted(values);
        resources = sorted(resources);
    }

    public boolean has(Attribute<?> attribute) {
        return values.containsKey(attribute.name()) || resources.containsKey(attribute.name());
    }

    /** The value that was set, else the default, else null. */
    public @Nullable Value value(Attribute<?> attribute) {
        return values.getOrDefault(attribute.name(), attribute.defaultValue());
    }

    public <T> Optional<T> find(Attribute<T> attribute) {
        return Optional.ofNullable(value(attribute)).map(attribute.type().reader());
    }

    /** Reads an attribute that has a default. */
    public <T> T get(Attribute<T> attribute) {
        return attribute.type().reader().apply(requireNonNull(value(attribute), attribute.name()));
    }

    /** Reads a boolean attribute, which counts as False if it has no value. */
    public boolean isOn(Attribute<Boolean> attribute) {
        return value(attribute) instanceof BooleanValue set && set.on();
    }

    public List<String> list(Attribute<List<String>> attribute) {
        return find(attribute).orElse(List.of());
    }

    public Resources resources(Attribute<?> attribute) {
        return resources.getOrDefault(attribute.name(), Resources.NONE);
    }

    public Settings with(Attribute<?> attribute, String text) {
        return with(attribute, attribute.type().parser().apply(text));
    }

    public Settings with(Attribute<Long> attribute, long number) {
        return with(attribute, new IntegerValue(number));
    }

    public Settings with(Attribute<List<String>> attribute, List<String> items) {
        return with(attribute, new TextList(items));
    }

    public Settings with(Attribute<?> attribute, Value value) {
        Map<String, Value> changed = new TreeMap<>(values);
        changed.put(attribute.name(), value);
        return new Settings(changed, resources);
    }

    public Settings with(Attribute<?> attribute, Resources value) {
        if (value.isEmpty()) {
            return without(attribute);
        }
        Map<String, Resources> changed = new TreeMap<>(resources);
        changed.put(attribute.name(), value.sorted());
        return new Settings(values, changed);
    }

    public Settings without(Attribute<?> attribute) {
        Map<String, Value> keptValues = new TreeMap<>(values);
        Map<String, Resources> keptResources = new TreeMap<>(resources);
        keptValues.remove(attribute.name());
        keptResources.remove(attribute.name());
        return new Settings(keptValues, keptResources);
    }

    /** Applies a function to every text value and to every item of a text list. */
    public Settings mapTexts(UnaryOperator<String> change) {
        Map<String, Value> changed = new TreeMap<>(values);
        changed.replaceAll((name, value) -> value instanceof TextList list
                ? new TextList(list.items().stream().map(change).toList())
                : value instanceof Text ? new Text(change.apply(value.text())) : value);
        return new Settings(changed, resources);
    }

    public boolean usesResource(String resource) {
        return resources.values().stream().anyMatch(list -> list.has(resource));
    }

    private static <V> Map<String, V> sorted(Map<String, V> map) {
        return map.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(new TreeMap<>(map));
    }
}
