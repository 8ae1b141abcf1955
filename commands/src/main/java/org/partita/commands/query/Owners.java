package org.partita.commands.query;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.partita.commands.syntax.UsageError;

/** The value of -u: user[@host], separated by commas. A host may start with *. No entries stand for everyone. */
public record Owners(List<Destination> entries) {
    public static Owners parse(List<String> lists) {
        List<Destination> entries = lists.stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(entry -> Destination.parse(entry.strip()))
                .toList();
        if (entries.stream().anyMatch(entry -> entry.name().isEmpty())) {
            throw new UsageError("illegal -u value");
        }
        return new Owners(entries);
    }

    List<String> users() {
        return entries.stream().map(Destination::name).distinct().toList();
    }

    boolean nameHosts() {
        return entries.stream().anyMatch(entry -> !entry.server().isEmpty());
    }

    /** Takes user@host. */
    boolean include(String owner) {
        Destination actual = Destination.parse(owner);
        return entries.stream()
                .anyMatch(entry -> entry.name().equals(actual.name()) && matches(entry.server(), actual.server()));
    }

    private static boolean matches(String pattern, String host) {
        return pattern.isEmpty()
                || pattern.equalsIgnoreCase(host)
                || (pattern.startsWith("*")
                        && host.toLowerCase(Locale.ROOT)
                                .endsWith(pattern.substring(1).toLowerCase(Locale.ROOT)));
    }
}
