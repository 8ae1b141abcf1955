package org.partita.core.attribute;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.SpellingSuggester;

/** The attributes of one kind of object, in the order in which they are listed. Names match in any letter case. */
public final class AttributeTable {
    private final Map<String, Attribute<?>> byLowerCaseName = new LinkedHashMap<>();
    private final Map<AttributeFlag, List<Attribute<?>>> byFlag = new EnumMap<>(AttributeFlag.class);
    private final Set<String> withoutEffect = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> refusalReasons = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Called only while the class that declares the table initialises. */
    public <T> Attribute<T> declare(Attribute<T> attribute) {
        if (hasNoEffect(attribute.name())) {
            throw new IllegalStateException(attribute.name() + " is also listed as having no effect");
        }
        byLowerCaseName.put(attribute.name().toLowerCase(Locale.ROOT), attribute);
        attribute
                .flags()
                .forEach(flag ->
                        byFlag.computeIfAbsent(flag, none -> new ArrayList<>()).add(attribute));
        return attribute;
    }

    public void declareAll(List<Attribute<?>> attributes) {
        attributes.forEach(this::declare);
    }

    /** Lists PBS attributes that have no effect in Partita. Setting one gives a warning and stores nothing. */
    public AttributeTable withoutEffect(String... names) {
        withoutEffect.addAll(List.of(names));
        return this;
    }

    /**
     * Lists PBS attributes that restrict jobs in a way that Partita cannot enforce. They may be turned off, and any
     * other value is refused.
     */
    public AttributeTable refusedUnlessOff(String why, String... names) {
        List.of(names).forEach(name -> refusalReasons.put(name, why));
        return withoutEffect(names);
    }

    /** Returns why an edit of an unsupported attribute must be refused and not just ignored, if it must. */
    public Optional<String> refusalReason(AttributeEdit edit) {
        boolean isOff = edit.value() == null || edit.value().strip().matches("(?i)false|f|n|0");
        return Optional.ofNullable(isOff ? null : refusalReasons.get(edit.name()));
    }

    /** The attributes listed by {@link #refusedUnlessOff}, each with the reason for refusing it. */
    public Map<String, String> refusalReasons() {
        return Collections.unmodifiableMap(refusalReasons);
    }

    public List<Attribute<?>> all() {
        return List.copyOf(byLowerCaseName.values());
    }

    public List<Attribute<?>> flagged(AttributeFlag flag) {
        return Collections.unmodifiableList(byFlag.getOrDefault(flag, List.of()));
    }

    public List<String> namesWithoutEffect() {
        return withoutEffect.stream()
                .filter(name -> !refusalReasons.containsKey(name))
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
            String hint = SpellingSuggester.didYouMean(
                    name, all().stream().map(Attribute::name).toList());
            return ErrorCode.UNKNOWN_ATTRIBUTE.because(hint == null ? name : name + ": " + hint);
        });
    }
}
