package org.partita.core.mail;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a user name into a mail address. The name keeps its Windows domain, because without it the address might be
 * another user's.
 */
public final class MailAddress {
    private static final String DOMAIN = "(@\\w[\\w.-]*+)?";

    /** Matches a directory service's name, which may contain a backslash or a blank. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("(?=.{1,254}$)(\\w[\\w.+='\\\\ -]*+)" + DOMAIN);

    private static final Pattern QUOTED = Pattern.compile("(?=.{1,512}$)\"\\w(?:[\\w.+=' -]|\\\\{2})*+\"" + DOMAIN);

    private MailAddress() {}

    /**
     * Returns the address for a name, or nothing if it cannot be made into one. A valid address is returned unchanged.
     */
    public static Optional<String> of(String name) {
        if (MailSettings.ADDRESS.matcher(name).matches() || QUOTED.matcher(name).matches()) {
            return Optional.of(name);
        }
        Matcher parts = NEEDS_QUOTES.matcher(name);
        return parts.matches()
                ? Optional.of('"' + parts.group(1).replace("\\", "\\\\") + '"' + name.substring(parts.end(1)))
                : Optional.empty();
    }
}
