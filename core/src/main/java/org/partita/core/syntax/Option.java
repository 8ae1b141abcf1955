package org.partita.core.syntax;

import org.jspecify.annotations.Nullable;

/**
 * An option that a command takes.
 *
 * @param name the name with its dashes, such as -l
 * @param label the name of its value in the help; absent for a flag
 * @param help one line of help; if absent, the option is hidden
 */
public record Option(
        String name, @Nullable String label, @Nullable String help) {
    public static Option flag(String name, String help) {
        return new Option(name, null, help);
    }

    public static Option withValue(String name, String label, String help) {
        return new Option(name, label, help);
    }
}
