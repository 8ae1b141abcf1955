package org.partita.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.server.os.CleanProcessBuilders;
import org.partita.server.os.ProgramResult;
import org.partita.server.os.SafeFiles;
import org.partita.tests.fixture.CheckoutPaths;

class ManPagesAndCompletionTest {

    private static final Path SHARE = CheckoutPaths.INSTALLATION.resolve("share");

    @Test
    void everyCommandHasAManualPageAndCompletion() {
        assertThat(SafeFiles.list(CheckoutPaths.INSTALLATION.resolve("bin")))
                .isNotEmpty()
                .map(Path::getFileName)
                .allSatisfy(command -> {
                    assertThat(SHARE.resolve("man/man1/" + command + ".1"))
                            .content()
                            .contains(".SH SYNOPSIS", "\\-\\-help");
                    assertThat(SHARE.resolve("bash-completion/completions/" + command))
                            .isRegularFile();
                });
    }

    @ParameterizedTest
    @CsvSource({"server, PostgreSQL", "agent, vouches", "join, standby", "token, expires", "report, per"})
    void aSubcommandHasAPageOfItsOwn(String subcommand, String word) {
        assertThat(SHARE.resolve("man/man1/partita-" + subcommand + ".1"))
                .content()
                .contains(word)
                .doesNotContain("suggest");
    }

    @ParameterizedTest
    @CsvSource({
        "qterm -t d, delay",
        "partita si, simulate",
        "partita up --no, --nodes",
        "qsub --dr, --dry-run",
        "qdel 1, 1[2].a",
        "qsub -N 1, ''"
    })
    void bashCompletes(String typed, String offered) {
        String script = """
                . "$0"; qselect() { echo '1[2].a'; }
                COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                _partita "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"
                """;
        List<String> line = new ArrayList<>(List.of(
                "bash",
                "-c",
                script,
                SHARE.resolve("bash-completion/completions/partita").toString()));
        line.addAll(List.of(typed.split(" ", -1)));
        assertThat(ProgramResult.run(CleanProcessBuilders.of(line)).output().strip())
                .isEqualTo(offered);
    }
}
