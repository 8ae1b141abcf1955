package org.partita.core.attribute;

import org.jspecify.annotations.Nullable;
import org.partita.core.value.Value;

/**
 * The one declaration of an attribute.
 *
 * @param fallback its value while it is unset, if it has one
 */
public record Attribute<T>(
        String name, AttributeType<T> type, @Nullable Value fallback, Role setBy, Role readBy, String help) {

    /** An attribute that managers set and anyone reads. */
    public static <T> Attribute<T> settable(String name, AttributeType<T> type, String help) {
        return new Attribute<>(name, type, null, Role.MANAGER, Role.USER, help);
    }

    /** An attribute that the server works out. */
    public static <T> Attribute<T> computed(String name, AttributeType<T> type, String help) {
        return settable(name, type, help).setBy(Role.SERVER);
    }

    public Attribute<T> byDefault(String text) {
        return new Attribute<>(name, type, type.parser().apply(text), setBy, readBy, help);
    }

    public Attribute<T> setBy(Role role) {
        return new Attribute<>(name, type, fallback, role, readBy, help);
    }

    public Attribute<T> readBy(Role role) {
        return new Attribute<>(name, type, fallback, setBy, role, help);
    }

    public Shape shape() {
        return type.shape();
    }

    /** Checks and types what a person wrote. */
    public T parse(String text) {
        return type.reader().apply(type.parser().apply(text));
    }
}
