package org.partita.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrimeTimeTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final PrimeTime OFFICE = PrimeTime.parse("""
            HOLIDAYFILE_VERSION1
            YEAR\t2030
            * day  prime  rest
              Weekday\t0600\t1730
              friday   2200 0400  # a night shift
              SATURDAY none ALL
                1  Jan 1  New Year's Day, observed
            """.lines().toList());

    @ParameterizedTest
    @CsvSource({
        "2030-01-01T12:00, false, 2030-01-02T06:00",
        "2030-01-02T06:00, true,  2030-01-02T17:30",
        "2030-01-03T17:30, false, 2030-01-04T00:00",
        "2030-01-04T12:00, false, 2030-01-04T22:00",
        "2030-01-05T12:00, false, 2030-01-06T00:00",
        "2030-01-06T12:00, true,  2030-01-07T00:00",
        "2031-01-01T12:00, true,  2031-01-01T17:30"
    })
    void daysAndHolidays(LocalDateTime time, boolean isPrime, LocalDateTime nextChange) {
        long second = time.atZone(BERLIN).toEpochSecond();
        assertThat(OFFICE.isPrime(second, BERLIN)).isEqualTo(isPrime);
        assertThat(OFFICE.nextChange(second, BERLIN))
                .isEqualTo(nextChange.atZone(BERLIN).toEpochSecond());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            YEAR                | expected YEAR and a number
            YEAR next           | expected a whole number for the year, not 'next'
            367 too late        | a holiday is a day of the year, from 1 to 366
            12/25 Christmas     | expected YEAR, weekday, a day's name or a day of the year, not '12/25'
            weekday 0600        | expected the times at which prime and non-prime time begin
            weekday 06:00 17:30 | expected two times as HHMM, 'all none' or 'none all'
            monday 0660 1730    | expected two times as HHMM, 'all none' or 'none all'
            sunday all all      | expected two times as HHMM, 'all none' or 'none all'
            """)
    void aBadLineIsNamed(String line, String problem) {
        assertThatThrownBy(() -> PrimeTime.parse(List.of("* hours", line))).hasMessage("line 2: " + problem);
    }

    /** The week is one in which the clocks go forward or back. */
    @Property(seed = "1", tries = 200)
    void theAttributeMeansWhatTheFileDidAndNoChangeIsMissed(
            @ForAll("files") List<String> lines, @ForAll boolean inSpring) {
        PrimeTime read = PrimeTime.parse(lines);
        PrimeTime stored = PolicyAttributes.HOLIDAYS.parse(String.join(",", read.lines()));
        long start =
                LocalDate.of(2030, inSpring ? 3 : 10, 26).atStartOfDay(BERLIN).toEpochSecond();
        long change = read.nextChange(start, BERLIN);
        for (long time = start + 1800; time < start + 7 * 86_400; time += 1800) {
            assertThat(stored.isPrime(time, BERLIN)).isEqualTo(read.isPrime(time, BERLIN));
            boolean changes = read.isPrime(time, BERLIN) != read.isPrime(time - 1800, BERLIN);
            assertThat(change == time)
                    .as("a change at %d, with %d foreseen", time, change)
                    .isEqualTo(changes);
            change = changes ? read.nextChange(time, BERLIN) : change;
        }
    }

    @Provide
    Arbitrary<List<String>> files() {
        Arbitrary<String> days = Combinators.combine(
                        Arbitraries.of("weekday", "monday", "sunday"),
                        Arbitraries.of(
                                "0600 1730",
                                "2200 0400",
                                "0230 2400",
                                "0130 0230",
                                "0230 0300",
                                "0900 0900",
                                "all none",
                                "none all"))
                .as((day, times) -> day + " " + times);
        return Arbitraries.oneOf(days, days, Arbitraries.of("YEAR 2030", "YEAR 2029", "88", "90 Easter"))
                .list()
                .ofMaxSize(8);
    }
}
