package org.partita.core.job;

import java.util.List;

/**
 * Whose job it is.
 *
 * @param groups the owner's groups when the job was submitted, never none; the first is the job's
 * @param host where it was submitted
 */
public record Owner(String user, List<String> groups, String host) {
    public String group() {
        return groups.get(0);
    }

    public String text() {
        return user + "@" + host;
    }
}
