package org.partita.core.policy;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The periods in which only dedicated queues run, in the scheduler's local time. */
public record DedicatedTime(List<Period> periods) {
    public static final DedicatedTime NONE = new DedicatedTime(List.of());
    private static final DateTimeFormatter WRITTEN = DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm", Locale.ROOT);
    private static final DateTimeFormatter READ =
            DateTimeFormatter.ofPattern("M/d/[uuuu][uu] H:mm", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    /** One line of dedicated_time. */
    public record Period(LocalDateTime from, LocalDateTime until) {
        String text() {
            return WRITTEN.format(from) + " " + WRITTEN.format(until);
        }
    }

    /** Throws {@link BadLine}. */
    public static DedicatedTime parse(List<String> lines) {
        List<Period> periods = new ArrayList<>();
        Lines.read(lines, "#", words -> {
            Lines.require(words.size() == 4, "expected MM/DD/YYYY HH:MM MM/DD/YYYY HH:MM");
            Period period = new Period(time(words.subList(0, 2)), time(words.subList(2, 4)));
            Lines.require(period.until().isAfter(period.from()), "the period must end after it begins");
            periods.add(period);
            return period.text();
        });
        return new DedicatedTime(List.copyOf(periods));
    }

    public List<String> lines() {
        return periods.stream().map(Period::text).toList();
    }

    private static LocalDateTime time(List<String> words) {
        String text = String.join(" ", words);
        try {
            return words.get(1).equals("24:00")
                    ? LocalDateTime.parse(words.get(0) + " 0:00", READ).plusDays(1)
                    : LocalDateTime.parse(text, READ);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("'" + text + "' is not a time in the form MM/DD/YYYY HH:MM", e);
        }
    }
}
