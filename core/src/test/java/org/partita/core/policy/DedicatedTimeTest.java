package org.partita.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DedicatedTimeTest {
    @Test
    void yearsAndLeadingZerosMayBeShort() {
        assertThat(DedicatedTime.parse(List.of("# upkeep", "4/5/30 8:00\t04/06/2030  17:30 # disks"))
                        .lines())
                .containsExactly("04/05/2030 08:00 04/06/2030 17:30");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            04/05/2030 08:00                  | expected MM/DD/YYYY HH:MM MM/DD/YYYY HH:MM
            04/05/2030 08:00 04/05/2030 08:00 | the period must end after it begins
            24/05/2030 08:00 25/05/2030 08:00 | '24/05/2030 08:00' is not a time in the form MM/DD/YYYY HH:MM
            02/01/2030 08:00 02/30/2030 08:00 | '02/30/2030 08:00' is not a time in the form MM/DD/YYYY HH:MM
            2030-04-05 08:00 2030-04-06 08:00 | '2030-04-05 08:00' is not a time in the form MM/DD/YYYY HH:MM
            04/05/ 08:00 04/06/ 08:00         | '04/05/ 08:00' is not a time in the form MM/DD/YYYY HH:MM
            """)
    void aBadLineIsNamed(String line, String problem) {
        assertThatThrownBy(() -> DedicatedTime.parse(List.of("", line))).hasMessage("line 2: " + problem);
    }

    @Property(seed = "1", tries = 300)
    void anyPeriodSurvivesItsAttribute(
            @ForAll @IntRange(max = 50_000_000) int minute, @ForAll @IntRange(min = 1, max = 1_000_000) int minutes) {
        LocalDateTime from = LocalDateTime.of(2000, 1, 1, 0, 0).plusMinutes(minute);
        DedicatedTime time = new DedicatedTime(List.of(new DedicatedTime.Period(from, from.plusMinutes(minutes))));
        assertThat(PolicyAttributes.DEDICATED_TIME.parse(time.lines().get(0))).isEqualTo(time);
    }
}
