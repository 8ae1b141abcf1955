package org.partita.core.attribute;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.value.Value;

/**
 * The single declaration of an attribute: its name, type, default, permissions, rules and help text.
 *
 * @param defaultValue its value while it is unset, if it has one
 */
public record Attribute<T>(
        String name,
        AttributeType<T> type,
        @Nullable Value defaultValue,
        Role setBy,
        Role readBy,
        Set<AttributeFlag> flags,
        String help) {

    /** Declares an attribute that managers may set and anyone may read. */
    public static <T> Attribute<T> settable(String name, AttributeType<T> type, String help) {
        return new Attribute<>(name, type, null, Role.MANAGER, Role.USER, Set.of(), help);
    }

    /** Declares an attribute that the owner of a job or a reservation may set and anyone may read. */
    public static <T> Attribute<T> ownerSettable(String name, AttributeType<T> type, String help) {
        return settable(name, type, help).setBy(Role.OWNER);
    }

    /** Declares a read-only attribute whose value the server computes. */
    public static <T> Attribute<T> computed(String name, AttributeType<T> type, String help) {
        return settable(name, type, help).setBy(Role.SERVER);
    }

    public Attribute<T> withDefault(String text) {
        return new Attribute<>(name, type, type.parser().apply(text), setBy, readBy, flags, help);
    }

    public Attribute<T> setBy(Role role) {
        return new Attribute<>(name, type, defaultValue, role, readBy, flags, help);
    }

    public Attribute<T> readBy(Role role) {
        return new Attribute<>(name, type, defaultValue, setBy, role, flags, help);
    }

    public Attribute<T> with(AttributeFlag... more) {
        Set<AttributeFlag> all = Stream.concat(flags.stream(), Stream.of(more)).collect(toUnmodifiableSet());
        return new Attribute<>(name, type, defaultValue, setBy, readBy, all, help);
    }

    public boolean is(AttributeFlag flag) {
        return flags.contains(flag);
    }

    public AttributeShape shape() {
        return type.shape();
    }

    /** Validates user input and converts it to the attribute's type. */
    public T parse(String text) {
        return type.reader().apply(type.parser().apply(text));
    }
}
