package org.partita.core.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SiteProgramTest {
    private static SiteProgram.Result run(String script, long seconds, byte[] input) {
        return new SiteProgram(List.of("/bin/sh", "-c", script), Map.of("GIVEN", "yes"), seconds).run(input);
    }

    @Test
    void itGivesInputAndVariablesAndKeepsMoreOutputThanAPipeHolds() {
        String text = "é".repeat(200_000);
        assertThat(run("cat; echo first >&2; echo $GIVEN >&2; exit 3", 60, text.getBytes(UTF_8)))
                .isEqualTo(new SiteProgram.Result(3, text, "first\nyes\n", "ended with status 3: yes"));
    }

    @Test
    void inputThatIsNeverReadHoldsNothingUp() {
        assertThat(run("true", 60, new byte[4 << 20]).failure()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "yes >&2"})
    void endlessOutputEndsIt(String script) {
        assertThat(run(script, 0, new byte[0]).failure()).isEqualTo("printed more than 1048576 bytes");
    }

    @ParameterizedTest
    @CsvSource({"exit 0,", "kill 0,", "wait, took more than 1 s"})
    void noProcessOutlivesIt(String ending, @Nullable String failure) {
        SiteProgram.Result result =
                run("trap '' TERM; sleep 600 & echo $!; " + ending, failure == null ? 60 : 1, new byte[0]);
        assertThat(result.failure()).isEqualTo(failure);
        long child = Long.parseLong(result.output().strip());
        await().until(() ->
                ProcessHandle.of(child).flatMap(left -> left.info().command()).isEmpty());
    }

    @Test
    void aMissingProgramIsNamed() {
        assertThat(new SiteProgram(List.of("/no/such"), Map.of(), 60)
                        .run(new byte[0])
                        .failure())
                .startsWith("ended with status 127")
                .contains("/no/such");
    }
}
