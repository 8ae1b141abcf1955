package org.partita.core.mail;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes an address of a user's name. A name keeps its Windows domain, since without that it might be another user's. */
public final class MailAddress {
    private static final String DOMAIN = "(@\\w[\\w.-]*+)?";

    /** A directory service's name, with a backslash or a blank. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("(?=.{1,254}$)(\\w[\\w.+='\\\\ -]*+)" + DOMAIN);

    private static final Pattern QUOTED = Pattern.compile("(?=.{1,512}$)\"\\w(?:[\\w.+=' -]|\\\\{2})*+\"" + DOMAIN);

    private MailAddress() {}

    /** An address stays as it is. */
    public static Optional<String> of(String name) {
        if (Mailing.ADDRESS.matcher(name).matches() || QUOTED.matcher(name).matches()) {
            return Optional.of(name);
        }
        Matcher parts = NEEDS_QUOTES.matcher(name);
        return parts.matches()
                ? Optional.of('"' + parts.group(1).replace("\\", "\\\\") + '"' + name.substring(parts.end(1)))
                : Optional.empty();
    }
}
