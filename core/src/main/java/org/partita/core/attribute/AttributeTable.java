package org.partita.core.attribute;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Spelling;

/** The attributes of one kind of object, in the order in which they are listed. Names match in any letter case. */
public final class AttributeTable {
    private final Map<String, Attribute<?>> byLowerCaseName = new LinkedHashMap<>();
    private final Set<String> withoutEffect = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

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

    public List<Attribute<?>> all() {
        return List.copyOf(byLowerCaseName.values());
    }

    public List<String> namesWithoutEffect() {
        return List.copyOf(withoutEffect);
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
