package org.partita.server.rest.job;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobIds;

/**
 * Where a listing goes on. Clients get it as opaque text.
 *
 * @param revision the first page's, which each later page repeats
 * @param after the last job or subjob that was shown
 */
record Cursor(long revision, long after) {
    static final long START = -1;
    static final AttributeType<Cursor> TYPE =
            AttributeType.parsed("a listing's next_cursor", Cursor::parse, Cursor::text);

    private static final Pattern FORM = Pattern.compile("(\\p{XDigit}{1,15})-([0-7]?\\p{XDigit}{1,15})");

    private static Cursor parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected a listing's next_cursor");
        }
        return new Cursor(Long.parseLong(parts.group(1), 16), Long.parseLong(parts.group(2), 16));
    }

    String text() {
        return Long.toHexString(revision) + "-" + Long.toHexString(after);
    }

    /** Whether a job or a subjob is still to be shown. An array's subjobs follow it. */
    boolean precedes(long id) {
        long number = JobIds.numberOf(after);
        return JobIds.numberOf(id) > number || (JobIds.numberOf(id) == number && id > after);
    }
}
