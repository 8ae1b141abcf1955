package org.partita.mom.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.Notice;
import org.partita.mom.launch.Fields;

class SpoolTest {
    @Test
    void theIdLastsAsLongAsTheRecordOfRuns(@TempDir Path root) throws IOException {
        Home home = new Home(root);
        String first = Spool.open(home, "n1").id();
        assertThat(Spool.open(home, "n1").id()).isEqualTo(first);
        Files.delete(home.momJobs("n1"));
        assertThat(Spool.open(home, "n1").id()).isNotEqualTo(first);
    }

    @Test
    void aSpoolFromALaterVersionIsLeftAlone(@TempDir Path root) throws IOException {
        Home home = new Home(root);
        Spool.open(home, "n1");
        Path format = home.momPriv("n1").resolve("format");
        assertThat(format).hasContent("1");
        Files.writeString(format, "2");
        assertThatThrownBy(() -> Spool.open(home, "n1"))
                .isInstanceOf(Fatal.class)
                .hasMessageContaining("has spool format 2");
    }

    @Test
    void anEmptyResultIsAnInterruptionAndNeverASuccess() {
        FromMom.Ended end = new Report(new RunId(1, 1), Fields.parse(new byte[0])).ended(99);
        assertThat(end.cause()).isEqualTo(FromMom.Cause.INTERRUPTED);
        assertThat(end.endedAt()).isEqualTo(99);
    }

    @Test
    void noticesThatNoShepherdTakesAreBoundedByKind(@TempDir Path root) throws IOException {
        RunDirectory directory = new RunDirectory(root);
        directory.post(1000, new Notice.Limits(Map.of("walltime", 9L)));
        for (int i = 1; i <= 2 * RunDirectory.MOST_NOTICES; i++) {
            assertThat(directory.post(1000 + i, new Notice.Message("text", true, false)))
                    .isEqualTo(i > RunDirectory.MOST_NOTICES);
        }
        assertThat(root.toFile().list())
                .hasSize(RunDirectory.MOST_NOTICES + 1)
                .contains("notice.1000.Limits", "notice.1200.Message");
    }

    @Test
    void theMomLeavesAloneWhatTheShepherdIsWriting(@TempDir Path root) throws IOException {
        Path shepherds = Files.writeString(root.resolve("draft"), "half a status");
        RunDirectory directory = new RunDirectory(root);
        directory.post(1, new Notice.Message("text", true, false));
        directory.replace(RunDirectory.BOUNDS, new Fields());
        assertThat(shepherds).hasContent("half a status");
    }
}
