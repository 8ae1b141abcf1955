package org.partita.core.job;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Job ids as people write them: 12, 12.server or 12.server.domain. */
public final class JobIds {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18})(\\.[^\\s@]+)?(@\\S+)?");

    private JobIds() {}

    public static String format(long number, String server) {
        return number + "." + server;
    }

    public static String format(Job job, String server) {
        return format(job.id(), server);
    }

    /** The job's number, or nothing if the text is not a job id. */
    public static OptionalLong number(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches() ? OptionalLong.of(Long.parseLong(parts.group(1))) : OptionalLong.empty();
    }
}
