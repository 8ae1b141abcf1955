package org.partita.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.job.ResourceUsage;
import org.partita.core.json.Json;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceType;

class ValueTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SIZE         | 4gb          | 4gb
            SIZE         | 4GB          | 4gb
            SIZE         | ' 4g '       | 4gb
            SIZE         | 4            | 4b
            SIZE         | 2048mb       | 2048mb
            SIZE         | 1.5gb        | 1536mb
            SIZE         | .1kb         | 103b
            SIZE         | 2kw          | 16kb
            SIZE         | 8191pb       | 8191pb
            DURATION     | 30:00        | 00:30:00
            DURATION     | 0:30:00      | 00:30:00
            DURATION     | 00:15:0      | 00:15:00
            DURATION     | 7200:00:00   | 7200:00:00
            DURATION     | 00:61:00     | 01:01:00
            DURATION     | 3723         | 01:02:03
            DURATION     | 10.6         | 00:00:11
            DURATION     | 10.49        | 00:00:10
            LONG         | ' +007 '     | 7
            LONG         | -3           | -3
            FLOAT        | 2.50         | 2.5
            FLOAT        | 1e3          | 1000
            FLOAT        | 0.0000006    | 0.000001
            BOOLEAN      | tRuE         | True
            BOOLEAN      | ' y'         | True
            BOOLEAN      | 0            | False
            STRING       | 007          | 007
            STRING_ARRAY | ' b , a,,b ' | b,a
            """)
    void whatPeopleWriteIsShownAsPbsShowsIt(ResourceType type, String written, String shown) {
        assertThat(type.parse(written).text()).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SIZE         | 4GiB                | expected a size
            SIZE         | -1gb                | expected a size
            SIZE         | ''                  | expected a size
            SIZE         | 8192pb              | too large
            SIZE         | 9223372036854775807 | too large
            DURATION     | 1h                  | seconds
            DURATION     | 1-00:00:00          | seconds
            DURATION     | 0:0:10:00           | seconds
            DURATION     | -5                  | seconds
            LONG         | 1.5                 | whole number
            LONG         | 9223372036854775808 | whole number
            FLOAT        | NaN                 | expected a number
            FLOAT        | 1e99                | too large
            BOOLEAN      | maybe               | True or False
            STRING       | 'a\tb'              | control characters
            STRING_ARRAY | 'a,\tb'             | control characters
            """)
    void aBadValueIsRefusedWithItsCause(ResourceType type, String written, String cause) {
        assertThatThrownBy(() -> type.parse(written))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            walltime        | 999999999:99:99 | at most 10000000 hours
            ncpus           | 2147483648      | at most 2147483647
            preempt_targets | x\udce9        | half a surrogate pair
            """)
    void whatSomeoneGivesMustBeWithinBounds(String resource, String written, String cause) {
        assertThatThrownBy(() -> new ResourceCatalog(List.of())
                        .require(resource, resource)
                        .parse(written))
                .hasMessageContaining(cause);
    }

    @Test
    void whatIsBeyondTheBoundsCanStillBeReadAsItIsShown() {
        DurationValue stored = DurationValue.parse("999999999:99:99");
        assertThat(DurationValue.parse(stored.text())).isEqualTo(stored);
        Resources most = Resources.NONE.with("mem", Size.parse("8191pb"));
        assertThat(Size.parse(most.plus(most, 2).get("mem").text()).bytes()).isGreaterThan(most.amount("mem"));
        new ResourceUsage(Long.MIN_VALUE, Long.MAX_VALUE, -1, Long.MAX_VALUE)
                .asResources(1)
                .values()
                .values()
                .forEach(value -> assertThat(
                                value instanceof Size
                                        ? Size.parse(value.text())
                                        : value instanceof DurationValue ? DurationValue.parse(value.text()) : value)
                        .isEqualTo(value));
    }

    @Test
    void textPastTheLimitIsRefused() {
        assertThatThrownBy(() -> Text.parse("x".repeat(InputLimit.VALUE_LENGTH.max() + 1)))
                .hasMessageContaining("at most 1048576");
    }

    @Property(seed = "1", tries = 5000)
    void anyTextIsRefusedOrSurvivesPrintingAndJson(
            @ForAll ResourceType type,
            @ForAll
                    @StringLength(max = 6)
                    @Chars({'0', '1', '5', '9', '.', ':', '-', 'e', 'k', 'G', 'b', 'w', ',', ' '})
                    String text) {
        Value value;
        try {
            value = type.parse(text);
        } catch (Refusal refusal) {
            assertThat(refusal.hint()).isNotBlank();
            return;
        }
        assertThat(type.parse(value.text())).isEqualTo(value);
        assertThat(Json.read(Json.text(value), Value.class)).isEqualTo(value);
    }

    @Property(seed = "2")
    void aSizeIsPrintedExactlyAndRoundedUpToKilobytes(
            @ForAll @LongRange(max = Long.MAX_VALUE - 1023) long bytes, @ForAll Size.Unit unit) {
        assertThat(Size.parse(new Size(bytes, unit).text()).bytes()).isEqualTo(bytes);
        assertThat(Size.kilobytesOf(bytes).bytes() - bytes).isBetween(0L, 1023L);
        assertThat(Size.kilobytesOf(bytes).text()).endsWith("kb");
    }

    @Test
    void sumsMixUnitsAndLeaveNoRemainder() {
        Resources tenth = Resources.NONE
                .with("share", DecimalValue.parse("0.1"))
                .with("mem", Size.parse("512mb"))
                .with("color", new Text("red"));
        Resources start = Resources.NONE.with("mem", Size.parse("2gb"));

        Resources sum = start.plus(tenth, 3);

        assertThat(sum.values()).isEqualTo(Map.of("mem", Size.parse("3584mb"), "share", DecimalValue.parse("0.3")));
        assertThat(sum.plus(tenth, -1).plus(tenth, -2).amount("share")).isZero();
    }

    @Test
    void listsAddAndRemoveWholeItems() {
        TextList list = TextList.parse("p2").plus(TextList.parse("p3,p2,p22"));

        assertThat(list.minus(TextList.parse("p2")).text()).isEqualTo("p3,p22");
    }
}
