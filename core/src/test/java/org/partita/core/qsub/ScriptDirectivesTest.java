package org.partita.core.qsub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.InputLimit;

class ScriptDirectivesTest {
    private static final String CLEAN = "#!/bin/sh\n#PBS -N a\n#PBS -l mem=1gb\ntrue\n";

    private static List<String> words(String script) {
        return ScriptDirectives.find(new JobScript(script.getBytes(UTF_8)).lines(), "#PBS").stream()
                .flatMap(directive -> ShellWords.split(directive.text()).stream())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                ":\n\n# note\n  #PBS\t-N   a  \n##PBS -h\n# #PBS -h\n#PBSX -h\n#PBS\n#PBS -l mem=1gb # it's much \\\ntrue\n#PBS -h",
                "#PBS\u00a0-N 'a'\n#PBS-l \"mem\"=1gb",
                "#PBS -N a \\\n  -l \\\n#PBS mem=1gb\n"
            })
    void findsTheSameWords(String script) {
        assertThat(words(script)).containsExactly("-N", "a", "-l", "mem=1gb");
    }

    @Test
    void mendsWhatAnEditorAdds() {
        for (String saved : List.of("\uFEFF" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN.replace('\n', '\r'))) {
            assertThat(new JobScript(saved.getBytes(UTF_8)).bytes())
                    .asString(UTF_8)
                    .isEqualTo(CLEAN);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo caf\u00e9\n", "tail +2 $0\n\0\r\n", "printf '\r'\n"})
    void keepsOtherBytes(String script) {
        assertThat(new JobScript(script.getBytes(ISO_8859_1)).bytes()).isEqualTo(script.getBytes(ISO_8859_1));
    }

    @Test
    void refusesWhatCannotRun() {
        assertThatThrownBy(() -> new JobScript(CLEAN.getBytes(UTF_16))).hasMessageContaining("UTF-16");
        assertThatThrownBy(() -> new JobScript(new byte[InputLimit.SCRIPT_BYTES.max() + 1]))
                .hasMessageContaining("16777216");
    }

    @Property(seed = "1", tries = 300)
    void quotedWordsComeBack(
            @ForAll @Size(max = 5)
                    List<@Chars({'a', ' ', '#', '"', '\'', '\\', '$', ','}) @StringLength(max = 8) String> given) {
        String line = given.stream()
                .map(word -> '"' + word.replaceAll("[\"\\\\]", "\\\\$0") + '"')
                .collect(Collectors.joining(" "));
        assertThat(words("#PBS " + line + " # end\n")).isEqualTo(given);
    }
}
