package org.partita.core.attribute;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Spelling;

/** The attributes of one kind of object, in the order in which they are listed. Names match in any letter case. */
public final class AttributeTable {
    private final Map<String, Attribute<?>> byLowerCaseName = new LinkedHashMap<>();
    private final Set<String> withoutEffect = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> objections = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Called only while the class that declares the table initialises. */
    public <T> Attribute<T> declare(Attribute<T> attribute) {

        if (hasNoEffect(attribute.name())) {
            throw new IllegalStateException(attribute.name() + " is also listed as having no effect");
        }
        byLowerCaseName.put(attribute.name().toLowerCase(Locale.ROOT), attribute);
        return attribute;
    }

    public void declareAll(List<Attribute<?>> attributes) {
        attributes.forEach(this::declare);
    }

    /** Names PBS attributes that mean nothing here. Setting one is answered with a warning, and stores nothing. */
    public AttributeTable withoutEffect(String... names) {
        withoutEffect.addAll(List.of(names));
        return this;
    }

    /** Names PBS attributes that restrict jobs in a way that Partita cannot. They have no effect, so they may only be off. */
    public AttributeTable onlyOff(String why, String... names) {
        List.of(names).forEach(name -> objections.put(name, why));
        return withoutEffect(names);
    }

    /** Why it would be wrong to pass over an edit of an attribute that has no effect. */
    public Optional<String> objection(Edit edit) {
        boolean isOff = edit.value() == null || edit.value().strip().matches("(?i)false|f|n|0");
        return Optional.ofNullable(isOff ? null : objections.get(edit.name()));
    }

    /** Those that {@link #onlyOff} has named, each with its cause. */
    public Map<String, String> objections() {
        return Collections.unmodifiableMap(objections);
    }

    public List<Attribute<?>> all() {
        return List.copyOf(byLowerCaseName.values());
    }

    public List<String> namesWithoutEffect() {
        return withoutEffect.stream()
                .filter(name -> !objections.containsKey(name))
                .toList();
    }

    public boolean hasNoEffect(String name) {
        return withoutEffect.contains(name);
    }

    public Optional<Attribute<?>> find(String name) {
        return Optional.ofNullable(byLowerCaseName.get(name.toLowerCase(Locale.ROOT)));
    }

    public Attribute<?> require(String name) {
        return find(name).orElseThrow(() -> {
            String hint =
                    Spelling.hint(name, all().stream().map(Attribute::name).toList());
            return ErrorCode.UNKNOWN_ATTRIBUTE.because(hint == null ? name : name + ": " + hint);
        });
    }
}
