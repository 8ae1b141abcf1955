package org.partita.commands.query;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.access.Acl;
import org.partita.core.syntax.UsageError;

/** The value of -u: user[@host], separated by commas. A host may start with *. No entries stand for everyone. */
public record Owners(List<String> entries) {
    public static Owners parse(List<String> lists) {
        List<String> entries = lists.stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(String::strip)
                .toList();
        if (entries.stream().anyMatch(entry -> entry.isEmpty() || entry.startsWith("@"))) {
            throw new UsageError("illegal -u value");
        }
        return new Owners(entries);
    }

    /** What follows an @ may be a host or a part of the name. */
    List<String> users() {
        return entries.stream()
                .flatMap(entry -> Stream.of(entry.replaceFirst("@[^@]*$", ""), entry))
                .distinct()
                .toList();
    }

    boolean nameHosts() {
        return entries.stream().anyMatch(entry -> entry.contains("@"));
    }

    /** Takes user@host. */
    boolean include(String owner) {
        int at = owner.lastIndexOf('@');
        return entries.stream()
                .anyMatch(entry -> Acl.matches(entry, owner.substring(0, at)::equals, owner.substring(at + 1)));
    }
}
