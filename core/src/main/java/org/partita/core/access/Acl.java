package org.partita.core.access;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.attribute.AttributeType;

/**
 * Evaluates access control lists. An entry has the form [+|-]NAME[@HOST], where NAME may be * and HOST may start with
 * *. The first entry that matches decides.
 */
public final class Acl {
    /** The type of a list of hosts. It refuses spaces, which in such a list can only mean a forgotten comma. */
    public static final AttributeType<List<String>> HOSTS = AttributeType.LIST.requiring(
            "list, separated by commas", entries -> entries.stream().noneMatch(entry -> entry.contains(" ")));

    /**
     * The type of a list of users. A user name may contain spaces, but such an entry must also have an at sign after
     * the name, which distinguishes it from a forgotten comma.
     */
    public static final AttributeType<List<String>> USERS = AttributeType.LIST.requiring(
            HOSTS.syntaxHelp(),
            entries -> entries.stream()
                    .allMatch(entry -> !entry.contains(" ") || entry.matches("(?!.* [-+@])[^@]++@[^ ]*+")));

    private Acl() {}

    /** For groups and projects. If no entry matches, only a list that does nothing but deny lets the caller in. */
    public static boolean admits(List<String> entries, Collection<String> names, String host) {
        Predicate<String> isName = name -> isWildcard(name) || names.contains(name);
        return applyFirstMatch(entries, entry -> matches(entry, isName, host), entry -> mayMean(entry, isName, host));
    }

    /** An entry admits one account only, so its last @ always sets a host off. One that denies keeps out whomever it could mean. */
    public static boolean admitsUser(List<String> entries, String user, String host) {
        Predicate<String> isName = name -> isWildcard(name) || name.equals(user);
        return applyFirstMatch(entries, entry -> means(entry, isName, host), entry -> mayMean(entry, isName, host));
    }

    /** Whether a list admits a user by name, and not through a wildcard. */
    public static boolean admitsByName(List<String> entries, String user, String host) {
        return admitsUser(entries, user, host)
                && entries.stream().anyMatch(entry -> means(entry.replaceFirst("^\\+", ""), user::equals, host));
    }

    /** Returns the name that an entry admits, or nothing if the entry denies or is a wildcard. */
    public static Stream<String> admittedName(String entry) {
        return Stream.of(entry)
                .filter(each -> !each.startsWith("-"))
                .map(each -> each.replaceFirst("^\\+", "").replaceFirst("@[^@]*$", ""))
                .filter(name -> !isWildcard(name));
    }

    /**
     * Returns whether an entry NAME[@HOST] matches a name on a host. A directory service may put an at sign in the name
     * itself, so the whole entry is also tried as a name. That is skipped if its last part is this host or a wildcard:
     * on the host head, a user called ann@head must not match the entry that is meant for ann.
     */
    public static boolean matches(String entry, Predicate<String> isName, String host) {
        int at = entry.lastIndexOf('@');
        if (at < 0) {
            return isName.test(entry);
        }
        String last = entry.substring(at + 1);
        return matchesWithHost(entry, isName, host)
                || (!last.startsWith("*") && !last.equalsIgnoreCase(host) && isName.test(entry));
    }

    /** Returns whether an entry NAME@HOST matches. Here the last at sign always separates the host from the name. */
    public static boolean matchesWithHost(String entry, Predicate<String> isName, String host) {
        int at = entry.lastIndexOf('@');
        return at >= 0 && isName.test(entry.substring(0, at)) && matchesHost(entry.substring(at + 1), host);
    }

    /** Returns whether a list of hosts admits this host. */
    public static boolean admitsHost(List<String> entries, String host) {
        Predicate<String> matches = entry -> entry.isEmpty() || matchesHost(entry, host);
        return applyFirstMatch(entries, matches, matches);
    }

    /**
     * Returns whether a pattern matches a host, ignoring case. Hosts report their names without a domain, so
     * head.example.org matches head.
     */
    public static boolean matchesHost(String writtenPattern, String writtenHost) {
        String pattern = writtenPattern.toLowerCase(Locale.ROOT);
        String host = writtenHost.toLowerCase(Locale.ROOT);
        return pattern.startsWith("*")
                ? host.endsWith(pattern.substring(1))
                : pattern.equals(host) || pattern.startsWith(host + ".");
    }

    /** Whether an entry's host is a pattern such as *.example.org. */
    public static boolean hasDomainWildcard(String entry) {
        return entry.matches("(.*@|[+-]?)\\*[^@]*\\.[^@]*");
    }

    private static boolean isWildcard(String name) {
        return name.isEmpty() || name.equals("*");
    }

    private static boolean means(String entry, Predicate<String> isName, String host) {
        return entry.contains("@") ? matchesWithHost(entry, isName, host) : isName.test(entry);
    }

    private static boolean mayMean(String entry, Predicate<String> isName, String host) {
        return isName.test(entry) || matchesWithHost(entry, isName, host);
    }

    private static boolean applyFirstMatch(List<String> entries, Predicate<String> admits, Predicate<String> denies) {
        for (String entry : entries) {
            Predicate<String> matches = entry.startsWith("-") ? denies : admits;
            if (matches.test(entry.startsWith("+") || entry.startsWith("-") ? entry.substring(1) : entry)) {
                return !entry.startsWith("-");
            }
        }
        return !entries.isEmpty() && entries.stream().allMatch(entry -> entry.startsWith("-"));
    }
}
