package org.partita.core.job;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file as PBS names it: [host:]path.
 *
 * @param path a relative path starts from the owner's home directory on that host
 */
public record FileLocation(@Nullable String host, String path) {
    private static final Pattern FORM = Pattern.compile("(\\w[\\w.-]*):(?:~(?:/|$))?(.*)", Pattern.DOTALL);

    public static FileLocation parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches() ? new FileLocation(parts.group(1), parts.group(2)) : new FileLocation(null, text);
    }

    public FileLocation withDefaultHost(String defaultHost) {
        return host == null ? new FileLocation(defaultHost, path) : this;
    }

    public String text() {
        return host == null ? path : host + ":" + path;
    }
}
