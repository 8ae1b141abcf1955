package org.partita.core.syntax;

import org.jspecify.annotations.Nullable;

/**
 * An option that a command takes.
 *
 * @param name with its dashes, such as -l
 * @param label what its value is called in the help; absent for a flag
 * @param help one line; absent, the help leaves the option out
 */
public record Option(
        String name, @Nullable String label, @Nullable String help) {
    public static Option flag(String name, String help) {
        return new Option(name, null, help);
    }

    public static Option valued(String name, String label, String help) {
        return new Option(name, label, help);
    }
}
