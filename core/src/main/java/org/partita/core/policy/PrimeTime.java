package org.partita.core.policy;

import static org.partita.core.policy.PolicyLineParser.parseNumber;
import static org.partita.core.policy.PolicyLineParser.require;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** When it is prime time, as the holidays file says. A day that the file does not name is all prime time. */
public final class PrimeTime {
    public static final PrimeTime ALWAYS = parse(List.of());
    private static final int MINUTES_PER_DAY = 24 * 60;
    private static final int LOOKAHEAD_DAYS = 400;

    /** The minutes of the day at which prime time and non-prime time begin. Either may come first. */
    private record Day(int prime, int nonPrime) {
        boolean isPrime(int minute) {
            return prime <= nonPrime ? minute >= prime && minute < nonPrime : minute >= prime || minute < nonPrime;
        }
    }

    private final Map<DayOfWeek, Day> days = new EnumMap<>(DayOfWeek.class);
    private final Set<Integer> holidays = new HashSet<>();
    private List<String> lines = List.of();
    private int year;

    private PrimeTime() {}

    /** Parses the lines of the holidays file. Throws {@link BadLineException} for an invalid line. */
    public static PrimeTime parse(List<String> lines) {
        PrimeTime parsed = new PrimeTime();
        // Of duplicate lines only the last is kept, since it overrides those in between and an attribute's items must
        // be distinct.
        Set<String> kept = new LinkedHashSet<>();
        for (String line : PolicyLineParser.read(lines, "*#", parsed::parseLine)) {
            kept.remove(line);
            kept.add(line);
        }
        parsed.lines = List.copyOf(kept);
        return parsed;
    }

    public List<String> lines() {
        return lines;
    }

    public boolean isPrime(long time, ZoneId zone) {
        ZonedDateTime local = Instant.ofEpochSecond(time).atZone(zone);
        Day day = days.get(local.getDayOfWeek());
        boolean holiday = holidays.contains(local.getDayOfYear()) && (year == 0 || year == local.getYear());
        return !holiday && (day == null || day.isPrime(local.getHour() * 60 + local.getMinute()));
    }

    /** When prime time next begins or ends; Long.MAX_VALUE if it does not within a year. */
    public long nextChange(long time, ZoneId zone) {
        boolean prime = isPrime(time, zone);
        long horizon = days.isEmpty() && holidays.isEmpty() ? time : time + LOOKAHEAD_DAYS * 60L * MINUTES_PER_DAY;
        return LongStream.iterate(time, point -> point < horizon, point -> nextBoundary(point, zone))
                .filter(point -> isPrime(point, zone) != prime)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    /** A daylight-saving change may skip or repeat a day's boundary, so it counts as a boundary too. */
    private long nextBoundary(long time, ZoneId zone) {
        ZonedDateTime local = Instant.ofEpochSecond(time).atZone(zone);
        Day day = days.getOrDefault(local.getDayOfWeek(), new Day(0, 0));
        int second = local.toLocalTime().toSecondOfDay();
        long next = time
                + IntStream.of(day.prime(), day.nonPrime(), MINUTES_PER_DAY)
                        .map(minute -> minute * 60 - second)
                        .filter(ahead -> ahead > 0)
                        .min()
                        .orElseThrow();
        ZoneOffsetTransition clockChange = zone.getRules().nextTransition(local.toInstant());
        return clockChange == null ? next : Math.min(next, clockChange.toEpochSecond());
    }

    private String parseLine(List<String> words) {
        String first = words.get(0).toLowerCase(Locale.ROOT);
        if (first.equals("holidayfile_version1")) {
            return "";
        }
        if (first.equals("year")) {
            require(words.size() == 2, "expected YEAR and a number");
            year = parseNumber(words.get(1), "the year");
            return "YEAR " + year;
        }
        if (first.matches("\\d+")) {
            int day = parseNumber(first, "the day of the year");
            require(day >= 1 && day <= 366, "a holiday is a day of the year, from 1 to 366");
            holidays.add(day);
            return Integer.toString(day);
        }
        List<DayOfWeek> named = daysNamed(first);
        require(
                !named.isEmpty(),
                "expected YEAR, weekday, a day's name or a day of the year, not '" + words.get(0) + "'");
        require(words.size() == 3, "expected the times at which prime and non-prime time begin");
        String times = (words.get(1) + " " + words.get(2)).toLowerCase(Locale.ROOT);
        Day day = switch (times) {
            case "all none" -> new Day(0, MINUTES_PER_DAY);
            case "none all" -> new Day(0, 0);
            default -> new Day(parseMinuteOfDay(words.get(1)), parseMinuteOfDay(words.get(2)));
        };
        named.forEach(each -> days.put(each, day));
        return first + " " + times;
    }

    private static List<DayOfWeek> daysNamed(String name) {
        return Stream.of(DayOfWeek.values())
                .filter(day -> name.equals("weekday")
                        ? day.compareTo(DayOfWeek.FRIDAY) <= 0
                        : day.name().equalsIgnoreCase(name))
                .toList();
    }

    private static int parseMinuteOfDay(String word) {
        require(word.matches("([01]?\\d|2[0-3])[0-5]\\d|2400"), "expected two times as HHMM, 'all none' or 'none all'");
        return Integer.parseInt(word) / 100 * 60 + Integer.parseInt(word) % 100;
    }
}
