package org.partita.server.accounting.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportPeriodsTest {
    private static final ZoneId PARIS = ZoneId.of("Europe/Paris");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026                      | 2025-12-31T23:00:00Z | 2026-12-31T23:00:00Z
            2026-3                    | 2026-02-28T23:00:00Z | 2026-03-31T22:00:00Z
            ' 2026-10-25 '            | 2026-10-24T22:00:00Z | 2026-10-25T23:00:00Z
            2026-07-01  9:30          | 2026-07-01T07:30:00Z | 2026-07-01T07:30:00Z
            2026-07-01t09:30:05z      | 2026-07-01T09:30:05Z | 2026-07-01T09:30:05Z
            2026-10-25T02:30:00+01:00 | 2026-10-25T01:30:00Z | 2026-10-25T01:30:00Z
            """)
    void aDateStandsForAllOfItself(String text, Instant start, Instant end) {
        ReportDate reportDate = ReportDate.parse(text);

        assertThat(List.of(reportDate.start(PARIS), reportDate.end(PARIS)))
                .containsExactly(start.getEpochSecond(), end.getEpochSecond());
    }

    /** Some zones change their clocks at midnight or by half an hour, and Samoa left out a day. */
    @Test
    void inEveryZoneEachSecondIsInThePeriodOfItsDate() {
        long from = Instant.parse("2011-01-01T12:34:56Z").getEpochSecond();
        for (String name : ZoneId.getAvailableZoneIds()) {
            ZoneId zone = ZoneId.of(name);
            ReportPeriods days = ReportPeriods.of(
                    from, from + Duration.ofDays(400).toSeconds(), Optional.of(CalendarPeriod.DAY), zone);

            assertThat(IntStream.range(1, days.count())).as(name).allMatch(day -> {
                Instant start = Instant.ofEpochSecond(days.bounds().get(day));
                return LocalDate.ofInstant(start, zone).equals(days.firstDay(day))
                        && LocalDate.ofInstant(start.minusSeconds(1), zone).equals(days.firstDay(day - 1))
                        && days.firstDay(day).isAfter(days.firstDay(day - 1));
            });
        }
    }
}
