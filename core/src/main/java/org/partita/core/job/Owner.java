package org.partita.core.job;

/**
 * Whose job it is.
 *
 * @param group the owner's primary group when the job was submitted
 * @param host where it was submitted
 */
public record Owner(String user, String group, String host) {
    public String text() {
        return user + "@" + host;
    }
}
