package org.partita.server.accounting.report;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;

/**
 * A year, a month, a day or an instant, as a user wrote it.
 *
 * @param until equal to from for an instant
 * @param offset absent for the server's time zone
 */
public record ReportDate(
        String text,
        LocalDateTime from,
        LocalDateTime until,
        @Nullable ZoneOffset offset) {
    static final String EXPECTED = "a date such as 2026-03-31, 2026-03 or 2026, or a time such as 2026-03-31T09:30";

    private static final Pattern PATTERN = Pattern.compile(
            "([12]\\d{3})(?:-(\\d\\d?)(?:-(\\d\\d?)(?:(?:T|\\s++)(\\d\\d?):(\\d\\d)(?::(\\d\\d))?\\s*+(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?)?)?");

    public static ReportDate parse(String typed) {
        String text = typed.strip().toUpperCase(Locale.ROOT);
        Matcher parts = PATTERN.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected " + EXPECTED);
        }
        try {
            LocalDateTime from = LocalDateTime.of(
                    field(parts, 1, 0),
                    field(parts, 2, 1),
                    field(parts, 3, 1),
                    field(parts, 4, 0),
                    field(parts, 5, 0),
                    field(parts, 6, 0));
            LocalDateTime until = parts.group(4) != null
                    ? from
                    : parts.group(3) != null ? from.plusDays(1) : from.plusMonths(parts.group(2) != null ? 1 : 12);
            return new ReportDate(text, from, until, parts.group(7) == null ? null : ZoneOffset.of(parts.group(7)));
        } catch (DateTimeException e) {
            throw ErrorCode.BAD_VALUE.because("the calendar has no " + text);
        }
    }

    /** Returns the first second of the range, in seconds since 1970. */
    public long start(ZoneId zone) {
        return from.atZone(offset == null ? zone : offset).toEpochSecond();
    }

    /** Returns the first second after the range, in seconds since 1970. */
    public long end(ZoneId zone) {
        return until.atZone(offset == null ? zone : offset).toEpochSecond();
    }

    private static int field(Matcher parts, int group, int absent) {
        return parts.group(group) == null ? absent : Integer.parseInt(parts.group(group));
    }
}
