package org.partita.core.syntax;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/** Reads PBS's [[[[CC]YY]MM]DD]hhmm[.SS]. */
public final class FutureTime {
    private static final Pattern FORM = Pattern.compile("((?:\\d\\d){2,6})(?:\\.(\\d\\d))?");
    /** As in POSIX, two digits mean a year from this one on. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private FutureTime() {}

    /** A time of day that has passed means tomorrow, a day that has passed next month, and a month next year. */
    public static ZonedDateTime parse(String text, ZonedDateTime now) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected [[[[CC]YY]MM]DD]hhmm[.SS]");
        }
        String digits = parts.group(1);
        try {
            int seconds = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
            LocalTime time = LocalTime.of(field(digits, 1), field(digits, 0), seconds);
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
        int day = field(digits, 2);
        if (digits.length() == 6) {
            return today.plusMonths(day < today.getDayOfMonth() ? 1 : 0).withDayOfMonth(day);
        }
        int month = field(digits, 3);
        int year = switch (digits.length()) {
            case 8 -> today.getYear() + (month < today.getMonthValue() ? 1 : 0);
            case 10 -> FIRST_SHORT_YEAR + Math.floorMod(field(digits, 4) - FIRST_SHORT_YEAR, 100);
            default -> field(digits, 5) * 100 + field(digits, 4);
        };
        return LocalDate.of(year, month, day);
    }

    /** A pair of digits, counted from the right. */
    private static int field(String digits, int fromRight) {
        int end = digits.length() - 2 * fromRight;
        return Integer.parseInt(digits.substring(end - 2, end));
    }
}
