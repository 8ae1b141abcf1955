package org.partita.server.job.http;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobIds;

/**
 * The position at which a job listing continues. Clients get it as opaque text.
 *
 * @param revision the first page's revision, which each later page repeats
 * @param after the last job or subjob that was shown
 */
public record JobListCursor(long revision, long after) {
    public static final long START = -1;
    static final AttributeType<JobListCursor> TYPE =
            AttributeType.parsed("a listing's next_cursor", JobListCursor::parse, JobListCursor::text);

    private static final Pattern PATTERN = Pattern.compile("(\\p{XDigit}{1,15})-([0-7]?\\p{XDigit}{1,15})");

    private static JobListCursor parse(String text) {
        Matcher parts = PATTERN.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected a listing's next_cursor");
        }
        return new JobListCursor(Long.parseLong(parts.group(1), 16), Long.parseLong(parts.group(2), 16));
    }

    String text() {
        return Long.toHexString(revision) + "-" + Long.toHexString(after);
    }

    /** Returns whether a job or subjob has not been shown yet. An array's subjobs come right after it. */
    boolean precedes(long id) {
        long number = JobIds.numberOf(after);
        return JobIds.numberOf(id) > number || (JobIds.numberOf(id) == number && id > after);
    }
}
