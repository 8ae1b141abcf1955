package org.partita.commands.query;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.access.Acl;
import org.partita.core.syntax.UsageError;

/** The value of -u: a comma-separated list of user[@host]. A host may start with *. An empty list matches everyone. */
public record OwnerFilter(List<String> entries) {
    public static OwnerFilter parse(List<String> lists) {
        List<String> entries = lists.stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(String::strip)
                .toList();
        if (entries.stream().anyMatch(entry -> entry.isEmpty() || entry.startsWith("@"))) {
            throw new UsageError("illegal -u value");
        }
        return new OwnerFilter(entries);
    }

    /**
     * Returns the user names to query. The text after an @ may be a host or part of the user's name, so both readings
     * are included.
     */
    List<String> users() {
        return entries.stream()
                .flatMap(entry -> Stream.of(entry.replaceFirst("@[^@]*$", ""), entry))
                .distinct()
                .toList();
    }

    boolean hasHostPatterns() {
        return entries.stream().anyMatch(entry -> entry.contains("@"));
    }

    /** Whether any entry matches an owner, which is given as user@host. */
    boolean matches(String owner) {
        int at = owner.lastIndexOf('@');
        return entries.stream()
                .anyMatch(entry -> Acl.matches(entry, owner.substring(0, at)::equals, owner.substring(at + 1)));
    }
}
