package org.partita.server.reservation.command;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.dmfs.rfc5545.DateTime;
import org.dmfs.rfc5545.recur.InvalidRecurrenceRuleException;
import org.dmfs.rfc5545.recur.RecurrenceRule;
import org.dmfs.rfc5545.recur.RecurrenceRuleIterator;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.value.Text;

/**
 * Expands an iCalendar recurrence rule into occurrences. The rule follows the wall clock of its time zone, so 08:00
 * stays 08:00 across daylight saving. As in RFC 5545, a time that the clocks skip moves forward by the gap, and a time
 * that occurs twice means the first.
 */
final class RecurrenceExpander {
    private RecurrenceExpander() {}

    static ReservationSpec.Recurrence parse(String rule, @Nullable String zone) {
        if (zone == null) {
            throw ErrorCode.BAD_TIME_ZONE.because("a rule needs a time zone, such as Europe/Paris");
        }
        Set<String> zones = ZoneId.getAvailableZoneIds();
        String known = zones.stream()
                .filter(zone.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> ErrorCode.BAD_TIME_ZONE.because(Objects.requireNonNullElse(
                        SpellingSuggester.didYouMean(zone, zones), "expected a name such as Europe/Paris")));
        String text = Text.parse(rule).text().replaceAll("\\s", "").toUpperCase(Locale.ROOT);
        return new ReservationSpec.Recurrence(text.replaceAll("^RRULE:|;$", ""), known);
    }

    /**
     * Applies the rule from the start of the given occurrence, which is itself included only if it matches the rule.
     */
    static List<Occurrence> expand(ReservationSpec.Recurrence recurrence, Occurrence from, long now) {
        try {
            RecurrenceRule rule = new RecurrenceRule(recurrence.rule(), RecurrenceRule.RfcMode.RFC5545_STRICT);
            check(rule, from.seconds());
            ZoneId zone = ZoneId.of(recurrence.zone());
            return occurrences(starts(rule, toLocalTime(from.start(), zone), zone, now), from.seconds(), zone);
        } catch (InvalidRecurrenceRuleException
                | IllegalArgumentException
                | IllegalStateException
                | DateTimeException e) {
            boolean neverMatches = String.valueOf(e.getMessage()).startsWith("too many");
            throw badRule(neverMatches ? "no date matches the rule" : e.getMessage());
        }
    }

    private static void check(RecurrenceRule rule, long seconds) {
        if (rule.isInfinite()) {
            throw ErrorCode.BAD_RULE.refusal();
        }
        InputLimit.OCCURRENCES.check(Objects.requireNonNullElse(rule.getCount(), 0));
        switch (rule.getFreq()) {
            case HOURLY -> requireWithin(seconds, Duration.ofHours(rule.getInterval()), ErrorCode.HOURLY_TOO_LONG);
            case DAILY -> requireWithin(seconds, Duration.ofDays(rule.getInterval()), ErrorCode.DAILY_TOO_LONG);
            case WEEKLY -> requireWithin(seconds, Duration.ofDays(7L * rule.getInterval()), ErrorCode.WEEKLY_TOO_LONG);
            default -> {}
        }
    }

    private static void requireWithin(long seconds, Duration period, ErrorCode code) {
        if (seconds > period.toSeconds()) {
            throw code.refusal();
        }
    }

    private static List<LocalDateTime> starts(RecurrenceRule rule, LocalDateTime from, ZoneId zone, long now) {
        long last = lastStart(rule.getUntil(), zone);
        if (rule.getUntil() != null) {
            rule.setUntil(null);
        }
        List<LocalDateTime> starts = new ArrayList<>();
        RecurrenceRuleIterator times = rule.iterator(new DateTime(
                from.getYear(),
                from.getMonthValue() - 1,
                from.getDayOfMonth(),
                from.getHour(),
                from.getMinute(),
                from.getSecond()));
        while (times.hasNext()) {
            LocalDateTime start = toLocalTime(times.nextDateTime());
            if (start.atZone(zone).toEpochSecond() > last) {
                break;
            }
            ReservationRequestParser.requireNotTooFarAhead(start.atZone(zone).toEpochSecond(), now);
            starts.add(start);
            InputLimit.OCCURRENCES.check(starts.size());
        }
        if (starts.isEmpty()) {
            throw badRule("the rule has no occurrence from the start on");
        }
        return starts;
    }

    /** An UNTIL date without a time includes that whole day. */
    private static long lastStart(@Nullable DateTime until, ZoneId zone) {
        if (until == null) {
            return Long.MAX_VALUE;
        }
        LocalDateTime time = until.isAllDay() ? toLocalTime(until).with(LocalTime.MAX) : toLocalTime(until);
        return time.atZone(until.isFloating() ? zone : ZoneOffset.UTC).toEpochSecond();
    }

    /** When the clocks go forward, an occurrence ends early or is dropped so that it does not overlap the next. */
    private static List<Occurrence> occurrences(List<LocalDateTime> starts, long seconds, ZoneId zone) {
        for (int i = 1; i < starts.size(); i++) {
            if (ChronoUnit.SECONDS.between(starts.get(i - 1), starts.get(i)) < seconds) {
                throw ErrorCode.BAD_TIME.because("the occurrence at " + starts.get(i - 1) + " would overlap the next");
            }
        }
        NavigableSet<Long> times = starts.stream()
                .map(start -> start.atZone(zone).toEpochSecond())
                .collect(Collectors.toCollection(TreeSet::new));
        return times.stream()
                .map(start -> new Occurrence(
                        start,
                        Math.min(start + seconds, Objects.requireNonNullElse(times.higher(start), Long.MAX_VALUE)),
                        0))
                .toList();
    }

    private static LocalDateTime toLocalTime(long time, ZoneId zone) {
        return LocalDateTime.ofInstant(Instant.ofEpochSecond(time), zone);
    }

    private static LocalDateTime toLocalTime(DateTime time) {
        return LocalDateTime.of(
                time.getYear(),
                time.getMonth() + 1,
                time.getDayOfMonth(),
                time.getHours(),
                time.getMinutes(),
                time.getSeconds());
    }

    private static Refusal badRule(@Nullable String cause) {
        return new Refusal(ErrorCode.BAD_RULE, "Undefined iCalendar syntax", cause);
    }
}
