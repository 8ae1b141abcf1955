package org.partita.core.job;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file as PBS names it: [host:]path.
 *
 * @param path a relative one starts from the owner's home on that host
 */
public record Location(@Nullable String host, String path) {
    private static final Pattern FORM = Pattern.compile("(\\w[\\w.-]*):(?:~(?:/|$))?(.*)", Pattern.DOTALL);

    public static Location parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches() ? new Location(parts.group(1), parts.group(2)) : new Location(null, text);
    }

    /** Gives it this host, unless it names one. */
    public Location on(String usualHost) {
        return host == null ? new Location(usualHost, path) : this;
    }

    public String text() {
        return host == null ? path : host + ":" + path;
    }
}
