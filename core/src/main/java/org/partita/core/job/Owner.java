package org.partita.core.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The owner of a job.
 *
 * @param groups the owner's groups when the job was submitted, never empty; the first is the job's group
 * @param host where the job was submitted
 * @param groupList the group_list value that chose the job's group, if there was one
 */
public record Owner(
        String user,
        List<String> groups,
        String host,
        @Nullable String groupList) {
    public Owner(String user, List<String> groups, String host) {
        this(user, groups, host, null);
    }

    /** Extracts the user from user@host. A user name may itself contain an @, and a host name cannot. */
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
