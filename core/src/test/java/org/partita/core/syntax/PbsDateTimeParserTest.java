package org.partita.core.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.Refusal;

class PbsDateTimeParserTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2030-03-15T12:00:30+01:00[Europe/Paris]");

    @ParameterizedTest
    @CsvSource({
        "1300, 2030-03-15T13:00+01:00",
        "1200, 2030-03-15T12:00+01:00",
        "1159.59, 2030-03-16T11:59:59+01:00",
        "150100, 2030-03-15T01:00+01:00",
        "140100, 2030-04-14T01:00+02:00",
        "02010000, 2031-02-01T00:00+01:00",
        "03310230, 2030-03-31T03:30+02:00",
        "9901010000, 1999-01-01T00:00+01:00"
    })
    void fillsInWhatIsLeftOut(String text, String expected) {
        assertThat(PbsDateTimeParser.parse(text, NOW).toOffsetDateTime()).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "130", "2400", "1260", "1200.6", "1200.60", "02300000", "13010000", "12:00", "20300101000000"
            })
    void refuses(String text) {
        assertThatThrownBy(() -> PbsDateTimeParser.parse(text, NOW)).isInstanceOf(Refusal.class);
    }

    @Property(seed = "1", tries = 300)
    void eachFormReachesAsFarAsItsFieldsAllow(@ForAll @IntRange(max = 23 * 3600) int seconds) {
        Map<String, Integer> reach =
                Map.of("HHmm", 1, "ddHHmm", 28, "MMddHHmm", 330, "yyMMddHHmm", 10_000, "yyyyMMddHHmm", 40_000);
        ZonedDateTime now = NOW.withZoneSameLocal(ZoneOffset.ofHours(5));
        reach.forEach((form, days) -> {
            ZonedDateTime time = now.plusSeconds((long) seconds * days);
            assertThat(PbsDateTimeParser.parse(time.format(DateTimeFormatter.ofPattern(form + ".ss")), now))
                    .isEqualTo(time);
        });
    }
}
