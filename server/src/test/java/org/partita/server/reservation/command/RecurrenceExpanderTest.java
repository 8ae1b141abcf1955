package org.partita.server.reservation.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.reservation.Occurrence;
import org.partita.server.StateMachineFixture;

class RecurrenceExpanderTest {
    private static final ZoneId PARIS = ZoneId.of("Europe/Paris");

    @Test
    void theWallClockHoldsAcrossDaylightSaving() {
        assertThat(starts("FREQ=DAILY;COUNT=3", "2030-03-30T08:00"))
                .containsExactly("2030-03-30T08:00+01:00", "2030-03-31T08:00+02:00", "2030-04-01T08:00+02:00");
    }

    @Test
    void aSkippedTimeMovesOnAndARepeatedOneIsTheFirst() {
        assertThat(starts("FREQ=DAILY;COUNT=3", "2030-03-30T02:30"))
                .containsExactly("2030-03-30T02:30+01:00", "2030-03-31T03:30+02:00", "2030-04-01T02:30+02:00");
        assertThat(starts("FREQ=DAILY;COUNT=2", "2030-10-26T02:30"))
                .containsExactly("2030-10-26T02:30+02:00", "2030-10-27T02:30+02:00");
    }

    @Test
    void hourlyOccurrencesNeverOverlapWhenTheClocksGoForward() {
        List<Occurrence> all = expand("FREQ=HOURLY;COUNT=5", "2030-03-31T00:30", 3600);
        assertThat(all).hasSize(4);
        assertThat(IntStream.range(1, all.size()))
                .allMatch(i -> all.get(i - 1).end() <= all.get(i).start());
    }

    @Test
    void theStartCountsOnlyIfItMatchesAndUntilIncludesItsDay() {
        assertThat(starts("FREQ=WEEKLY;BYDAY=MO,WE;UNTIL=20300109", "2030-01-01T08:00"))
                .containsExactly("2030-01-02T08:00+01:00", "2030-01-07T08:00+01:00", "2030-01-09T08:00+01:00");
    }

    @Test
    void caseSpacingAndThePrefixMakeNoDifference() {
        assertThat(RecurrenceExpander.parse(" rrule:freq=daily; count=2;", " europe/paris"))
                .isEqualTo(RecurrenceExpander.parse("FREQ=DAILY;COUNT=2", "Europe/Paris"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        FREQ=SOMETIMES;COUNT=2                      | iCalendar
        FREQ=HOURLY;COUNT=2                         | HOURLY
        FREQ=DAILY;BYHOUR=8,9;COUNT=2               | would overlap the next
        FREQ=DAILY;UNTIL=20200101                   | no occurrence
        FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30;COUNT=1 | no date matches
        FREQ=DAILY;UNTIL=20990101                   | occurrences
        FREQ=YEARLY;COUNT=500                       | within 100 years
        """)
    void anImpossibleRuleIsRefusedWithItsCause(String rule, String cause) {
        assertThat(StateMachineFixture.refusal(() -> expand(rule, "2030-01-01T08:00", 7200)))
                .hasMessageContaining(cause);
    }

    @Test
    void aMisspeltZoneGetsAHint() {
        assertThat(StateMachineFixture.refusal(() -> RecurrenceExpander.parse("FREQ=DAILY;COUNT=2", "Europe/Pari")))
                .hasMessageContaining("Europe/Paris");
    }

    private static List<String> starts(String rule, String first) {
        return expand(rule, first, 600).stream()
                .map(each -> Instant.ofEpochSecond(each.start())
                        .atZone(PARIS)
                        .toOffsetDateTime()
                        .toString())
                .toList();
    }

    private static List<Occurrence> expand(String rule, String first, long seconds) {
        long start = LocalDateTime.parse(first).atZone(PARIS).toEpochSecond();
        return RecurrenceExpander.expand(
                RecurrenceExpander.parse(rule, PARIS.getId()), new Occurrence(start, start + seconds, 0), start);
    }
}
