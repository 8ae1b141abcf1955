package org.partita.core.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose job it is.
 *
 * @param groups the owner's groups when the job was submitted, never none; the first is the job's
 * @param host where it was submitted
 * @param groupList what chose the job's group, if anything did
 */
public record Owner(
        String user,
        List<String> groups,
        String host,
        @Nullable String groupList) {
    public Owner(String user, List<String> groups, String host) {
        this(user, groups, host, null);
    }

    /** The user of user@host. A name may hold an @ itself, and a host cannot. */
    public static String userOf(String text) {
        return text.substring(0, Math.max(0, text.lastIndexOf('@')));
    }

    public String group() {
        return groups.get(0);
    }

    public String text() {
        return user + "@" + host;
    }
}
