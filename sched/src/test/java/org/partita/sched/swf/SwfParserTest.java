package org.partita.sched.swf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.StringReader;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.policy.BadLineException;

class SwfParserTest {
    private static final String JOB = "7 100 5 60 2 1.5 -1 4 90 -1 1 12 13 -1 -1 -1 -1 -1";

    @Test
    void requestsGoBeforeWhatWasUsedAndCapTheRunTime() throws IOException {
        assertThat(parse(JOB + "\n" + JOB.replace(" 4 90 ", " -1 0 ") + "\n" + JOB.replace(" 90 ", " 45.0 "))
                        .entries())
                .containsExactly(
                        new WorkloadTrace.Entry(7, 100, 60, 90, 4, 12, 13),
                        new WorkloadTrace.Entry(7, 100, 60, 60, 2, 12, 13),
                        new WorkloadTrace.Entry(7, 100, 45, 45, 4, 12, 13));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", " \t\n\n", " ; a remark\n"})
    void aFileMeansTheSameHoweverItWasSaved(String ending) throws IOException {
        String text = String.join(
                ending,
                "\uFEFF; unixstarttime : 5000",
                ";TimeZoneString: europe/paris",
                "  " + JOB.replace(" ", "\t "),
                "");
        assertThat(parse(text))
                .isEqualTo(new WorkloadTrace(
                        5000, ZoneId.of("Europe/Paris"), parse(JOB).entries()));
    }

    @Test
    void fieldsAfterTheEighteenthArePassedOver() throws IOException {
        assertThat(parse(JOB + " flow-a 7")).isEqualTo(parse(JOB));
    }

    @Test
    void aBadLineIsNamedWithItsFault() {
        Map.of(
                        "7 100 5",
                        "expected 18 numbers with blanks between them, but found 3",
                        JOB.substring(0, JOB.lastIndexOf(' ')),
                        "found 17",
                        JOB.replace(" 60 ", " 1:00 "),
                        "for field 4, the run time, not '1:00'",
                        JOB.replace(" 90 ", " 99999999999999999999 "),
                        "up to 10 digits for field 9",
                        "; TimeZoneString: Mars",
                        "not 'Mars'",
                        "7\0",
                        "not plain text",
                        ";".repeat(70_000),
                        "may be at most 65536")
                .forEach((line, fault) -> assertThatExceptionOfType(BadLineException.class)
                        .isThrownBy(() -> parse(JOB + "\r\n\r\n" + line + "\r\n" + JOB))
                        .satisfies(bad -> assertThat(bad.lineNumber()).isEqualTo(3))
                        .satisfies(bad -> assertThat(bad.problem()).contains(fault)));
    }

    @Test
    void damageAnywhereGivesATraceOrABadLine() throws IOException {
        Random random = new Random(1);
        Set<Boolean> accepted = new HashSet<>();
        for (int i = 0; i < 2000; i++) {
            StringBuilder text = new StringBuilder("; UnixStartTime: 1\n" + JOB);
            text.setCharAt(random.nextInt(text.length()), "0-+.;: \ne\u0663".charAt(random.nextInt(10)));
            try {
                assertThat(parse(text.toString()).entries()).hasSizeLessThan(2);
                accepted.add(true);
            } catch (BadLineException bad) {
                assertThat(bad.lineNumber()).isBetween(1, 3);
                accepted.add(false);
            }
        }
        assertThat(accepted).hasSize(2);
    }

    private static WorkloadTrace parse(String text) throws IOException {
        return SwfParser.parse(new StringReader(text));
    }
}
