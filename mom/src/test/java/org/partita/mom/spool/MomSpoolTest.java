package org.partita.mom.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.RunNotice;
import org.partita.mom.launch.ShepherdFields;

class MomSpoolTest {
    @Test
    void theIdLastsAsLongAsTheRecordOfRuns(@TempDir Path root) throws IOException {
        Home home = new Home(root);
        String first = MomSpool.open(home, "n1").id();
        assertThat(MomSpool.open(home, "n1").id()).isEqualTo(first);
        Files.delete(home.momJobs("n1"));
        assertThat(MomSpool.open(home, "n1").id()).isNotEqualTo(first);
    }

    @Test
    void aSpoolFromALaterVersionIsLeftAlone(@TempDir Path root) throws IOException {
        Home home = new Home(root);
        MomSpool.open(home, "n1");
        Path format = home.momPriv("n1").resolve("format");
        assertThat(format).hasContent("1");
        Files.writeString(format, "2");
        assertThatThrownBy(() -> MomSpool.open(home, "n1"))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("has spool format 2");
    }

    @Test
    void anEmptyResultIsAnInterruptionAndNeverASuccess() {
        FromMom.Ended end = new ShepherdReport(new RunId(1, 1), ShepherdFields.parse(new byte[0])).toEnded(99);
        assertThat(end.cause()).isEqualTo(FromMom.EndCause.INTERRUPTED);
        assertThat(end.endedAt()).isEqualTo(99);
    }

    @Test
    void noticesThatNoShepherdTakesAreBoundedByKind(@TempDir Path root) throws IOException {
        RunDirectory directory = new RunDirectory(root);
        directory.writeNotice(1000, new RunNotice.TimeLimits(Map.of("walltime", 9L)));
        for (int i = 1; i <= 2 * RunDirectory.MAX_NOTICES_PER_KIND; i++) {
            assertThat(directory.writeNotice(1000 + i, new RunNotice.Message("text", true, false)))
                    .isEqualTo(i > RunDirectory.MAX_NOTICES_PER_KIND);
        }
        assertThat(root.toFile().list())
                .hasSize(RunDirectory.MAX_NOTICES_PER_KIND + 1)
                .contains("notice.1000.Limits", "notice.1200.Message");
    }

    @Test
    void theMomLeavesAloneWhatTheShepherdIsWriting(@TempDir Path root) throws IOException {
        Path shepherds = Files.writeString(root.resolve("draft"), "half a status");
        RunDirectory directory = new RunDirectory(root);
        directory.writeNotice(1, new RunNotice.Message("text", true, false));
        directory.replace(RunDirectory.BOUNDS, new ShepherdFields());
        assertThat(shepherds).hasContent("half a status");
    }
}
