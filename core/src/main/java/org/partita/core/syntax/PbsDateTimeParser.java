package org.partita.core.syntax;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/** Parses PBS's date and time format, [[[[CC]YY]MM]DD]hhmm[.SS]. */
public final class PbsDateTimeParser {
    private static final Pattern FORM = Pattern.compile("((?:\\d\\d){2,6})(?:\\.(\\d\\d))?");
    /** As in POSIX, a two-digit year means a year from this one on. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private PbsDateTimeParser() {}

    /**
     * Parses a time, and fills in omitted fields towards the future. A time of day that has passed means tomorrow, a
     * day that has passed means next month, and a month that has passed means next year.
     */
    public static ZonedDateTime parse(String text, ZonedDateTime now) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected [[[[CC]YY]MM]DD]hhmm[.SS]");
        }
        String digits = parts.group(1);
        try {
            int seconds = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
            LocalTime time = LocalTime.of(digitPair(digits, 1), digitPair(digits, 0), seconds);
            return ZonedDateTime.of(date(digits, time, now), time, now.getZone());
        } catch (DateTimeException e) {
            throw ErrorCode.BAD_VALUE.because("there is no such date or time");
        }
    }

    private static LocalDate date(String digits, LocalTime time, ZonedDateTime now) {
        LocalDate today = now.toLocalDate();
        if (digits.length() == 4) {
            return today.plusDays(time.isBefore(LocalTime.of(now.getHour(), now.getMinute())) ? 1 : 0);
        }
        int day = digitPair(digits, 2);
        if (digits.length() == 6) {
            return today.plusMonths(day < today.getDayOfMonth() ? 1 : 0).withDayOfMonth(day);
        }
        int month = digitPair(digits, 3);
        int year = switch (digits.length()) {
            case 8 -> today.getYear() + (month < today.getMonthValue() ? 1 : 0);
            case 10 -> FIRST_SHORT_YEAR + Math.floorMod(digitPair(digits, 4) - FIRST_SHORT_YEAR, 100);
            default -> digitPair(digits, 5) * 100 + digitPair(digits, 4);
        };
        return LocalDate.of(year, month, day);
    }

    /** Returns the value of a pair of digits. Pairs are counted from the right, starting at 0. */
    private static int digitPair(String digits, int fromRight) {
        int end = digits.length() - 2 * fromRight;
        return Integer.parseInt(digits.substring(end - 2, end));
    }
}
