package org.partita.sched;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateMainTest {
    private static final String TRACE = """
            ; UnixStartTime: 1000000000
            1  0 -1 100 3 -1 -1 3 100 -1 1 1 1 -1 -1 -1 -1 -1
            2 10 -1  50 4 -1 -1 4 100 -1 1 2 1 -1 -1 -1 -1 -1
            3 20 -1  20 1 -1 -1 1  50 -1 1 3 1 -1 -1 -1 -1 -1
            4 30 -1  20 5 -1 -1 5  50 -1 1 3 1 -1 -1 -1 -1 -1
            """;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path directory;

    @BeforeEach
    void writeTraces() throws IOException {
        Files.writeString(directory.resolve("t.swf"), TRACE);
        Files.writeString(directory.resolve("plain.gz"), TRACE);
        Files.writeString(directory.resolve("bad.swf"), TRACE + "5 40\n");
        Files.writeString(directory.resolve("empty.swf"), "; Version: 2.2\n");
        try (OutputStream zipped = new GZIPOutputStream(Files.newOutputStream(directory.resolve("t.swf.gz")))) {
            zipped.write(TRACE.getBytes(UTF_8));
        }
        Files.write(directory.resolve("cut.gz"), Arrays.copyOf(Files.readAllBytes(directory.resolve("t.swf.gz")), 40));
    }

    @Test
    void itPrintsTheFiguresAndWritesTheStarts() {
        assertThat(run("--swf @t.swf.gz --procs 4 --starts @starts")).isZero();
        assertThat(out).hasToString("""
                Jobs run                   3
                Jobs skipped               1
                Jobs unfinished            0
                Mean wait (s)             30
                Mean bounded slowdown   1.60
                Longest wait (s)          90
                Utilisation            86.7%
                Last end after (s)       150
                """);
        assertThat(directory.resolve("starts")).hasContent("1 0\n2 100\n3 20\n");
        assertThat(err).hasToString("");
    }

    @Test
    void settingsApplyAndThoseThatCannotAreNamed() {
        assertThat(run("--swf @t.swf --procs 4 -F JSON --set Backfill_Depth='0' --set scheduling=false"))
                .isZero();
        assertThat(out.toString()).startsWith("{\"jobs\":3,").contains("\"max_wait\":130,", "\"skipped\":1");
        assertThat(err).hasToString("partita simulate: scheduling has no effect in a simulation\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --procs 4                                       | 2 | give --swf FILE or --live
            --swf @t.swf                                    | 2 | needs --procs
            --swf @t.swf --procs many                       | 2 | --procs
            --swf @t.swf --procs 4 --live                   | 2 | --live does not go with --swf
            --live --starts @starts                         | 2 | --starts does not go with --live
            --live --assume soon                            | 2 | --assume: expected
            --swf @t.swf --procs 4 -F xml                   | 2 | xml
            --swf @t.swf --procs 4 --starts @t.swf          | 2 | would overwrite the trace
            --swf @t.swf --procs 4 --starts @no/starts      | 1 | cannot write
            --swf @none --procs 4                           | 1 | No such file
            --swf @bad.swf --procs 4                        | 1 | bad.swf:6: expected 18 numbers
            --swf @empty.swf --procs 4                      | 1 | the trace has no jobs
            --swf @plain.gz --procs 4                       | 1 | Not in GZIP format
            --swf @cut.gz --procs 4                         | 1 | cut short
            --swf @t.swf --procs 4 --set policy             | 1 | --set takes ATTRIBUTE=VALUE
            --swf @t.swf --procs 4 --set polcy=responsive   | 1 | did you mean policy?
            --swf @t.swf --procs 4 --set backfill_depth=-1  | 1 | backfill_depth: expected integer from 0
            --swf @t.swf --procs 4 --set job_sort_formula=ncpu     | 1 | did you mean ncpus?
            --swf @t.swf --procs 4 --set fairshare_usage_res=host  | 1 | host is not a numeric
            --swf @t.swf --procs 4 --set state=idle         | 1 | state
            """)
    void badInputGetsOneLineThatNamesTheCause(String arguments, int status, String cause) {
        assertThat(run(arguments)).isEqualTo(status);
        assertThat(err.toString())
                .hasLineCount(1)
                .startsWith("partita simulate: ")
                .contains(cause);
        assertThat(out).hasToString("");
    }

    /** An @ stands for the test's directory. */
    private int run(String arguments) {
        return new SimulateMain()
                .command()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments.replace("@", directory + "/").split(" ", -1));
    }
}
