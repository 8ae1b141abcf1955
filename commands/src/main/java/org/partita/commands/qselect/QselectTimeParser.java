package org.partita.commands.qselect;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/** Parses [[[[CC]YY]MM]DD]hhmm[.SS]. Omitted parts are taken from today's date, even if that time has passed. */
final class QselectTimeParser {
    private static final Pattern FORM = Pattern.compile("((?:\\d\\d){2,6})(\\.\\d\\d)?");
    private static final DateTimeFormatter WHOLE =
            DateTimeFormatter.ofPattern("uuuuMMddHHmm.ss", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
    private static final int DIGITS = 12;

    private QselectTimeParser() {}

    /** Returns seconds since 1970. */
    static long parse(String text, ZonedDateTime now) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected [[[[CC]YY]MM]DD]hhmm[.SS]");
        }
        String today = WHOLE.format(now).substring(0, DIGITS - parts.group(1).length());
        try {
            return LocalDateTime.parse(today + text + (parts.group(2) == null ? ".00" : ""), WHOLE)
                    .atZone(now.getZone())
                    .toEpochSecond();
        } catch (DateTimeException e) {
            throw ErrorCode.BAD_VALUE.because("there is no such date or time");
        }
    }
}
