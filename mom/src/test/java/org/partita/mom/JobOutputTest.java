package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.job.JobAttributes;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;

/** Where a job's output goes. */
class JobOutputTest {
    private static final String SCRIPT = "echo out; echo err >&2";

    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    @ParameterizedTest
    @CsvSource({"oe, a, b, a", "eo, a, b, b", "n, a, a, a"})
    void streamsShareOneFile(String join, String stdout, String stderr, String shared) throws IOException {
        LaunchBuilder job = node.job().script(SCRIPT);
        node.run(job.outputSpec(node.file(job, stdout), node.file(job, stderr), join, "n"));
        assertThat(node.read(job, shared)).isEqualTo("out\nerr\n");
        assertThat(node.file(job, "").toFile().list()).containsExactly(shared);
    }

    @Test
    void aDirectoryGetsFilesNamedForTheJob() throws IOException {
        LaunchBuilder job = node.job().script(SCRIPT);
        Path fromHome = Path.of(System.getProperty("user.home")).toRealPath().relativize(node.file(job, ""));
        node.run(job.outputSpec(node.file(job, "") + "/", fromHome, "n", "n"));
        assertThat(node.read(job, job.run().job() + ".srv.OU")).isEqualTo("out\n");
        assertThat(node.read(job, job.run().job() + ".srv.ER")).isEqualTo("err\n");
    }

    @Test
    void aFirstRunTruncatesAndARerunAppends() throws IOException {
        LaunchBuilder job = node.job().script(SCRIPT);
        Files.writeString(node.file(job, "out"), "from another job\n");
        node.run(job);
        node.run(job.attempt(2));
        assertThat(node.read(job, "out")).isEqualTo("out\nout\n");
    }

    @Test
    void removalAfterSuccessSparesAFileThatOthersWriteTo() throws IOException {
        long since = Instant.now().getEpochSecond();
        LaunchBuilder first = node.job().script("echo first").option(JobAttributes.REMOVE_FILES, "oe");
        LaunchBuilder failed = node.job().script("echo failed; exit 1");
        Path log = node.file(first, "out");
        node.run(failed.outputSpec(log, log, "oe", "n").sharingOutputWith(first, since));
        node.run(first.sharingOutputWith(first, since));
        assertThat(log).hasContent("failed\nfirst");
    }

    @ParameterizedTest
    @CsvSource({"n, n", "oe, n", "n, oe"})
    void aFileThatAJobHasOpenIsNeitherEmptiedNorRemovedUnderAnotherName(String firstRemoves, String secondRemoves)
            throws IOException {
        LaunchBuilder first = node.job().script("echo first; until [ -e \"$WORK/go\" ]; do sleep 0.05; done; echo end");
        LaunchBuilder second = node.job().script("echo second");
        Path log = node.file(first, "out");
        Path link = Files.createSymbolicLink(node.file(second, "link"), log.getParent());
        node.awaitLine(node.start(removing(first, firstRemoves)), "out");
        Files.setLastModifiedTime(log, FileTime.from(Instant.now().minusSeconds(60)));
        node.run(removing(second, secondRemoves).outputSpec(link.resolve("out"), "/dev/null", "oe", "n"));
        Files.createFile(node.file(first, "go"));
        node.server.awaitEnd(first.run());
        assertThat(log).hasContent("first\nsecond\nend");
    }

    @ParameterizedTest
    @CsvSource({"oe, out", "n, err"})
    void openingAStreamAgainLosesNothing(String join, String errors) throws IOException {
        LaunchBuilder job =
                node.job().script("echo 1 >&2; echo 2 >/dev/stderr; echo 3 | tee /dev/stderr >/dev/null; printf 4 >&2");
        if (RealMomFixture.isRoot()) {
            job.user("daemon");
        }
        node.run(job.outputSpec(node.file(job, "out"), node.file(job, "err"), join, "n"));
        node.run(job.attempt(2).script("echo 5 >/dev/stderr"));
        assertThat(node.read(job, errors)).isEqualTo("1\n2\n3\n45\n");
    }

    @Test
    void outputGoesOnWithoutAMomAndIsCompleteAtTheEnd() throws IOException {
        LaunchBuilder job = node.job().script("""
                printf begun; until [ -e "$WORK/go" ]; do sleep 0.02; done
                seq 1000000 >/dev/stdout; printf end; kill -9 0
                """);
        node.start(job);
        RealMomFixture.awaitCondition(() ->
                Files.exists(node.file(job, "out")) && node.read(job, "out").equals("begun"));
        node.killMom();
        Files.createFile(node.file(job, "go"));
        RealMomFixture.awaitCondition(() -> Files.exists(node.runDirectory(job).resolve("result")));
        node.startMom();
        assertThat(node.read(job, "out"))
                .startsWith("begun1\n")
                .endsWith("\n1000000\nend")
                .hasLineCount(1_000_001);
    }

    @Test
    void whatAFileRefusesMidwayIsKept() throws IOException {
        LaunchBuilder job = node.job().script("echo out");
        // This is a regular file, but the kernel accepts only a number in it.
        FromMom.Ended end = node.run(job.outputSpec("/proc/self/oom_score_adj", node.file(job, "err"), "n", "n")
                .attempt(2));
        assertThat(end.stagedOut()).isFalse();
        assertThat(kept(end)).hasContent("out");
    }

    @Test
    void anyProgramCanLockARunningJobsOutput() throws IOException {
        LaunchBuilder job = node.start(node.job().script("echo begun; sleep 600"));
        node.awaitLine(job, "out");
        try (FileChannel log = FileChannel.open(node.file(job, "out"), StandardOpenOption.WRITE)) {
            assertThat(log.tryLock()).isNotNull();
        }
        node.server.send(new ToMom.Stop(job.run()));
        node.server.awaitEnd(job.run());
    }

    private static LaunchBuilder removing(LaunchBuilder job, String streams) {
        return streams.equals("n") ? job : job.option(JobAttributes.REMOVE_FILES, streams);
    }

    @Test
    void outputThatCannotBeWrittenIsKeptPrivately() throws IOException {
        LaunchBuilder job = node.job().script(SCRIPT);
        FromMom.Ended end = node.run(job.outputSpec(node.file(job, "missing/x"), node.file(job, "err"), "n", "n"));
        assertThat(end.exitStatus()).isZero();
        assertThat(end.detail()).contains("missing/x: No such file or directory");
        assertThat(kept(end)).hasContent("out");
        assertThat(Files.getPosixFilePermissions(kept(end))).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void filesAreOpenedAndRemovedWithTheOwnersRights() throws IOException {
        assumeTrue(RealMomFixture.isRoot());
        LaunchBuilder job = node.job().user("daemon").script("echo out; ln -s \"$WORK\" \"$TMPDIR/link\"");
        Path roots = Files.writeString(node.file(job, "roots"), "precious");
        Files.createSymbolicLink(node.file(job, "out"), roots);
        FromMom.Ended end = node.run(job);
        assertThat(roots).hasContent("precious");
        assertThat(end.detail()).contains("Permission denied");
        assertThat(kept(end)).hasContent("out");
        assertThat(Files.getOwner(kept(end)).getName()).isEqualTo("daemon");
    }

    @Test
    void aTeeThatOutlivesTheScriptFinishes() throws IOException {
        LaunchBuilder job = node.job().script("#!/bin/bash\nexec > >(tee \"$WORK/log\")\necho last");
        node.run(job);
        assertThat(node.read(job, "out")).isEqualTo("last\n");
    }

    private static Path kept(FromMom.Ended end) {
        return Path.of(end.detail().replaceFirst(".* is kept in ", ""));
    }
}
