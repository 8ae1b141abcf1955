package org.partita.commands.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TerminalTextTest {
    @Property(tries = 300, seed = "1")
    void wrappingLosesNothingAndFitsEveryLine(
            @ForAll("values") String text, @ForAll @IntRange(min = 1, max = 20) int width) {
        List<String> lines = TerminalText.wrap(text, ',', width, width);
        assertThat(String.join("", lines)).isEqualTo(text);
        assertThat(lines)
                .allMatch(line ->
                        TerminalText.width(line) <= width && UTF_8.newEncoder().canEncode(line));
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.of("a", ",", " ", "\uD83D\uDE00")
                .list()
                .ofMaxSize(80)
                .map(pieces -> String.join("", pieces));
    }

    @Test
    void controlCharactersAreSpelledOut() {
        assertThat(TerminalText.escapeControls("a\nJob Id: 9\u001b[2J")).isEqualTo("a\\nJob Id: 9\\x1b[2J");
    }
}
