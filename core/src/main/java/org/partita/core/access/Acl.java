package org.partita.core.access;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.attribute.AttributeType;

/** Access lists: [+|-]NAME[@HOST], where NAME may be * and HOST may start with one. The first entry that matches decides. */
public final class Acl {
    /** For hosts, where a space can only be a forgotten comma. */
    public static final AttributeType<List<String>> WORDS = AttributeType.LIST.requiring(
            "list, separated by commas", entries -> entries.stream().noneMatch(entry -> entry.contains(" ")));

    /** A user's name may have spaces too. An @ after them tells it from a forgotten comma. */
    public static final AttributeType<List<String>> USERS = AttributeType.LIST.requiring(
            WORDS.expects(),
            entries -> entries.stream()
                    .allMatch(entry -> !entry.contains(" ") || entry.matches("(?!.* [-+@])[^@]++@[^ ]*+")));

    private Acl() {}

    /** For groups and projects. If no entry matches, only a list that does nothing but deny lets the caller in. */
    public static boolean admits(List<String> entries, Collection<String> names, String host) {
        Predicate<String> isName = name -> isWildcard(name) || names.contains(name);
        return decide(entries, entry -> matches(entry, isName, host), entry -> mayMean(entry, isName, host));
    }

    /** An entry admits one account only, so its last @ always sets a host off. One that denies keeps out whomever it could mean. */
    public static boolean admitsUser(List<String> entries, String user, String host) {
        Predicate<String> isName = name -> isWildcard(name) || name.equals(user);
        return decide(entries, entry -> means(entry, isName, host), entry -> mayMean(entry, isName, host));
    }

    /** Whether a list admits a user by name, and not through a wildcard. */
    public static boolean names(List<String> entries, String user, String host) {
        return admitsUser(entries, user, host)
                && entries.stream().anyMatch(entry -> means(entry.replaceFirst("^\\+", ""), user::equals, host));
    }

    /** The name that an entry lets in; none if it denies, or is a wildcard. */
    public static Stream<String> admittedName(String entry) {
        return Stream.of(entry)
                .filter(each -> !each.startsWith("-"))
                .map(each -> each.replaceFirst("^\\+", "").replaceFirst("@[^@]*$", ""))
                .filter(name -> !isWildcard(name));
    }

    /**
     * Whether NAME[@HOST] means a name on a host. A directory service may put an @ in the name itself, but one who is
     * called ann@head must not pass on that host for ann.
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

    /** The same for NAME@HOST, where the last @ always sets the host off. */
    public static boolean matchesWithHost(String entry, Predicate<String> isName, String host) {
        int at = entry.lastIndexOf('@');
        return at >= 0 && isName.test(entry.substring(0, at)) && covers(entry.substring(at + 1), host);
    }

    /** For a list whose entries are hosts. */
    public static boolean admitsHost(List<String> entries, String host) {
        Predicate<String> matches = entry -> entry.isEmpty() || covers(entry, host);
        return decide(entries, matches, matches);
    }

    /** Hosts report their names without a domain, so head.example.org covers head. */
    public static boolean covers(String writtenPattern, String writtenHost) {
        String pattern = writtenPattern.toLowerCase(Locale.ROOT);
        String host = writtenHost.toLowerCase(Locale.ROOT);
        return pattern.startsWith("*")
                ? host.endsWith(pattern.substring(1))
                : pattern.equals(host) || pattern.startsWith(host + ".");
    }

    /** Whether an entry's host is a pattern such as *.example.org. */
    public static boolean needsDomain(String entry) {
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

    private static boolean decide(List<String> entries, Predicate<String> admits, Predicate<String> denies) {
        for (String entry : entries) {
            Predicate<String> matches = entry.startsWith("-") ? denies : admits;
            if (matches.test(entry.startsWith("+") || entry.startsWith("-") ? entry.substring(1) : entry)) {
                return !entry.startsWith("-");
            }
        }
        return !entries.isEmpty() && entries.stream().allMatch(entry -> entry.startsWith("-"));
    }
}
