package org.partita.core.policy;

import static org.partita.core.policy.PolicyLineParser.require;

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
    private static final DateTimeFormatter OUTPUT_FORMAT = DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm", Locale.ROOT);
    private static final DateTimeFormatter INPUT_FORMAT =
            DateTimeFormatter.ofPattern("M/d/[uuuu][uu] H:mm", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    /** One line of dedicated_time. */
    public record Period(LocalDateTime from, LocalDateTime until) {
        String text() {
            return OUTPUT_FORMAT.format(from) + " " + OUTPUT_FORMAT.format(until);
        }
    }

    /** Parses the lines of dedicated_time. Throws {@link BadLineException} for an invalid line. */
    public static DedicatedTime parse(List<String> lines) {
        List<Period> periods = new ArrayList<>();
        PolicyLineParser.read(lines, "#", words -> {
            require(words.size() == 4, "expected MM/DD/YYYY HH:MM MM/DD/YYYY HH:MM");
            Period period = new Period(parseTime(words.subList(0, 2)), parseTime(words.subList(2, 4)));
            require(period.until().isAfter(period.from()), "the period must end after it begins");
            periods.add(period);
            return period.text();
        });
        return new DedicatedTime(List.copyOf(periods));
    }

    public List<String> lines() {
        return periods.stream().map(Period::text).toList();
    }

    private static LocalDateTime parseTime(List<String> words) {
        String text = String.join(" ", words);
        try {
            return words.get(1).equals("24:00")
                    ? LocalDateTime.parse(words.get(0) + " 0:00", INPUT_FORMAT).plusDays(1)
                    : LocalDateTime.parse(text, INPUT_FORMAT);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("'" + text + "' is not a time in the form MM/DD/YYYY HH:MM", e);
        }
    }
}
