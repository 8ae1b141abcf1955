package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.job.JobAttributes;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;

/** Staging, sandboxes and delivery to other hosts. A script replaces scp, and treats every host's files as local. */
class FileStagingTest {
    private static final String SCP = """
            #!/bin/sh
            case $* in
              *dead:*) echo 'ssh: no route to host' >&2; exit 1 ;;
              *slow:*) echo $$ >"${0%/*}/slow"; exec sleep 600 ;;
            esac
            exec cp -Rp "${1#*:}" "${2#*:}"
            """;

    /** The host "sftp" runs no commands, and reports no error. */
    private static final String SSH = """
            #!/bin/sh
            [ "$1" = sftp ] || exec sh -c "$2"
            """;

    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    @BeforeAll
    static void install() throws IOException {
        Files.setAttribute(Files.writeString(node.workDirectory.resolve("scp"), SCP), "unix:mode", 0755);
        Files.setAttribute(Files.writeString(node.workDirectory.resolve("ssh"), SSH), "unix:mode", 0755);
    }

    private static LaunchBuilder job(String config) throws IOException {
        LaunchBuilder job = node.job();
        Files.deleteIfExists(node.workDirectory.resolve("slow"));
        Files.writeString(
                node.conf.home().momPrivRoot().resolve("config"),
                "$rcpcmd \"%s/scp\"\n$jobdir_root \"%s\"\n%s"
                        .formatted(node.workDirectory, node.file(job, ""), config));
        return job.option(JobAttributes.SANDBOX, "PRIVATE");
    }

    private static String[] files(LaunchBuilder job) {
        return node.file(job, "").toFile().list();
    }

    private static long slowCopy() throws IOException {
        Path pid = node.workDirectory.resolve("slow");
        RealMomFixture.awaitCondition(() -> pid.toFile().length() > 0);
        return Long.parseLong(Files.readString(pid).strip());
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "far"})
    void stagesThroughASandboxAndRemovesIt(String host) throws IOException {
        LaunchBuilder job = job("").script("pwd; echo \"$PBS_JOBDIR\"; cat 'in put' >result");
        Path source = Files.writeString(node.file(job, "it's $(data)"), "input");
        FromMom.Ended end = node.run(job.option(JobAttributes.STAGE_IN, "in put@" + host + ":" + source)
                .option(JobAttributes.STAGE_OUT, "res*@" + host + ":" + node.file(job, "")));
        assertThat(end.detail()).isNull();
        assertThat(end.stagedOut()).isTrue();
        assertThat(node.read(job, "out").lines())
                .hasSize(2)
                .allMatch(line -> line.startsWith(node.file(job, "pbs.").toString()));
        assertThat(node.file(job, "result")).hasContent("input");
        assertThat(files(job)).containsExactlyInAnyOrder("out", "err", "result", "it's $(data)");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost, data/out, out",
        "localhost, data/*, .",
        "far, data/out, out",
        "far, data/., .",
        "far, data/out, ."
    })
    void stagingDoesNotOverwriteARunningJobsOutput(String host, String source, String target) throws IOException {
        LaunchBuilder writer = node.start(job("").script("echo mine; sleep 600"));
        node.awaitLine(writer, "out");
        Files.writeString(Files.createDirectory(node.file(writer, "data")).resolve("out"), "other");
        String from = node.file(writer, "") + "/" + source;
        String to = node.file(writer, "") + "/" + target;
        FromMom.Ended in = node.run(job("").script("").option(JobAttributes.STAGE_IN, to + "@" + host + ":" + from));
        FromMom.Ended out = node.run(job("").script("").option(JobAttributes.STAGE_OUT, from + "@" + host + ":" + to));
        node.server.send(new ToMom.Stop(writer.run()));
        node.server.awaitEnd(writer.run());
        assertThat(List.of(in, out)).allMatch(end -> end.detail().contains("it would overwrite a job's output"));
        assertThat(node.file(writer, "out")).hasContent("mine");
        assertThat(node.file(writer, "data/out")).hasContent("other");
        assertThat(files(writer)).containsExactlyInAnyOrder("out", "err", "data");
    }

    @Test
    void stageInFromAnotherHostMayLandBesideARunningJobsOutput() throws IOException {
        LaunchBuilder writer = node.start(job("").script("echo mine; sleep 600"));
        node.awaitLine(writer, "out");
        LaunchBuilder job = job("").script("cat \"$THERE/in\"").variable("THERE", node.file(writer, ""));
        Files.writeString(Files.createDirectory(node.file(job, "data")).resolve("in"), "input");
        node.run(job.option(JobAttributes.STAGE_IN, node.file(writer, "") + "@far:" + node.file(job, "data") + "/."));
        node.server.send(new ToMom.Stop(writer.run()));
        node.server.awaitEnd(writer.run());
        assertThat(node.file(job, "out")).hasContent("input");
    }

    @Test
    void stageOutAsksAnotherHostAboutItsJobsOutput() throws IOException {
        LaunchBuilder writer = node.start(job("").script("echo mine; sleep 600"));
        node.awaitLine(writer, "out");
        // The remote host sees the writer's directory under a name that does not exist on this node.
        Path ssh = Files.writeString(node.workDirectory.resolve("other-ssh"), """
                #!/bin/sh
                cd "%s" && exec sh -c "$2"
                """.formatted(node.file(writer, "")));
        LaunchBuilder job = job("$rshcmd \"" + Files.setAttribute(ssh, "unix:mode", 0755) + "\"");
        FromMom.Ended end =
                node.run(job.script("echo other >result").option(JobAttributes.STAGE_OUT, "result@far:out"));
        node.server.send(new ToMom.Stop(writer.run()));
        node.server.awaitEnd(writer.run());
        assertThat(end.detail()).contains("it would overwrite a job's output, far:out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "far"})
    void stageOutDoesNotOverwriteTheJobsOwnOutput(String host) throws IOException {
        LaunchBuilder job = job("$rshcmd \"" + node.workDirectory + "/ssh\"").script("echo mine; echo other >result");
        String log = host + ":" + node.file(job, "out");
        FromMom.Ended end =
                node.run(job.outputSpec(log, log, "oe", "n").option(JobAttributes.STAGE_OUT, "result@" + log));
        assertThat(end.detail()).contains("it would overwrite a job's output");
        assertThat(node.file(job, "out")).hasContent("mine");
    }

    @Test
    void removesOnlyWhatStagingHasMadeOrMoved() throws IOException {
        LaunchBuilder job = job("").script("cd \"$WORK\"; cat into/*.in >moved; echo >into/made.in; echo >stays");
        Path into = Files.createDirectory(node.file(job, "into"));
        Files.writeString(into.resolve("old.in"), "old");
        Files.writeString(node.file(job, "new.in"), "new");
        node.run(job.option(JobAttributes.STAGE_IN, "%s@n1:%s/*.in".formatted(into, node.file(job, "")))
                .option(
                        JobAttributes.STAGE_OUT,
                        "%1$s/moved@n1:%1$s/there,%1$s/stays@n1:%1$s".formatted(node.file(job, ""))));
        assertThat(node.file(job, "there")).hasContent("newold");
        assertThat(into.toFile().list()).containsExactlyInAnyOrder("old.in", "made.in");
        assertThat(files(job)).containsExactlyInAnyOrder("out", "err", "into", "new.in", "there", "stays");
    }

    @Test
    void whatAJobWroteAmongItsInputsStays() throws IOException {
        LaunchBuilder job = job("").script("cd \"$WORK/wd\"; echo precious; echo >result; echo more >>changed");
        Path data = Files.createDirectories(node.file(job, "ds/sub")).getParent();
        for (String name : List.of("same", "changed", "sub/same")) {
            Files.writeString(data.resolve(name), "input");
        }
        Path work = node.file(job, "wd");
        node.run(job.outputSpec(work.resolve("log"), "/dev/null", "oe", "n")
                .option(JobAttributes.STAGE_IN, work + "@n1:" + data));
        assertThat(work.toFile().list()).containsExactlyInAnyOrder("log", "result", "changed");
        assertThat(work.resolve("log")).hasContent("precious");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ds", "ds/file"})
    void anInputStaysWhileAnotherJobHasStagedItIn(String source) throws IOException {
        String waiting = "echo ready; until [ -e \"$WORK/go\" ]; do sleep 0.05; done";
        LaunchBuilder first = job("").script(waiting);
        LaunchBuilder second = node.job().script(waiting);
        Files.writeString(Files.createDirectory(node.file(first, "ds")).resolve("file"), "input");
        String item = node.file(first, "in") + "@n1:" + node.file(first, source);
        for (LaunchBuilder job : List.of(first, second)) {
            node.awaitLine(node.start(job.option(JobAttributes.STAGE_IN, item)), "out");
        }
        for (LaunchBuilder job : List.of(first, second)) {
            assertThat(node.file(first, source.equals("ds") ? "in/file" : "in")).hasContent("input");
            Files.createFile(node.file(job, "go"));
            assertThat(node.server.awaitEnd(job.run()).detail()).isNull();
        }
    }

    @Test
    void aFailedStageInRunsNothingAndLeavesNothing() throws IOException {
        LaunchBuilder job = job("").script("true");
        FromMom.Ended end = node.run(job.option(JobAttributes.STAGE_IN, "a@n1:/etc/passwd,x@n1:/no/such/file"));
        assertThat(end.cause()).isEqualTo(FromMom.EndCause.NOT_STAGED);
        assertThat(end.detail()).isEqualTo("stagein of x failed: /no/such/file: No such file or directory");
        assertThat(files(job)).isEmpty();
    }

    @Test
    void aFailedStageOutKeepsTheSandbox() throws IOException {
        LaunchBuilder job = job("").script("echo 1 >a; echo 2 >b");
        FromMom.Ended end = node.run(job.option(JobAttributes.STAGE_OUT, "a@dead:a,b@far:" + node.file(job, "b")));
        assertThat(end.exitStatus()).isZero();
        assertThat(end.stagedOut()).isFalse();
        assertThat(end.detail())
                .startsWith(
                        "stageout of a failed: ssh: no route to host; the job's files stay where it left them, and its sandbox");
        assertThat(Path.of(end.detail().replaceFirst(".* kept in ", ""), "a")).hasContent("1");
        assertThat(node.file(job, "b")).hasContent("2");
    }

    @Test
    void aFailedStageOutNamesNoDirectoryThatLacksTheFiles() throws IOException {
        LaunchBuilder job = node.job().script("echo >\"$WORK/a\"");
        FromMom.Ended end = node.run(job.option(JobAttributes.STAGE_OUT, node.file(job, "a") + "@n1:/no/such/a"));
        assertThat(end.detail()).endsWith("; the job's files stay where it left them");
        assertThat(node.file(job, "a")).exists();
    }

    @Test
    void linksToWhatGoesWithTheJobArriveAsData() throws IOException {
        LaunchBuilder job = job("").script("""
                mkdir res dir; echo 1 >a; echo 2 >"$TMPDIR/b"; echo 3 >dir/c; echo 4 >res/d
                ln -s "$PWD/a" "$TMPDIR/b" ../dir res; ln -s "$PWD/res/d" res/far; ln -s d res/near; ln -s /etc res
                """);
        FromMom.Ended end = node.run(job.option(JobAttributes.STAGE_OUT, "res@n1:" + node.file(job, "")));
        assertThat(end.detail()).isNull();
        assertThat(Stream.of("a", "b", "dir/c", "far").map(name -> node.file(job, "res/" + name)))
                .allMatch(Files::isRegularFile);
        assertThat(node.file(job, "res/b")).hasContent("2");
        assertThat(node.file(job, "res/near")).isSymbolicLink();
        assertThat(node.file(job, "res/etc")).isSymbolicLink();
    }

    @ParameterizedTest
    @CsvSource({"n1, r, r, false", "far, r, r, false", "n1, r/x, r/x, false", "n1, r/x, r/y, true"})
    void oneItemDoesNotOverwriteAnother(String host, String first, String second, boolean fits) throws IOException {
        LaunchBuilder job =
                job("").script("for f in a/%s b/%s; do mkdir -p ${f%%/*}; echo $f >$f; done".formatted(first, second));
        String items = "a/r@%1$s:%2$s/,b/r@%1$s:%2$s".formatted(host, node.file(job, ""));
        FromMom.Ended end = node.run(job.option(JobAttributes.STAGE_OUT, items));
        assertThat(end.stagedOut()).isEqualTo(fits);
        assertThat(node.file(job, first)).hasContent("a/" + first);
        assertThat(fits ? node.file(job, second) : Path.of(end.detail().replaceFirst(".* kept in ", ""), "b", second))
                .hasContent("b/" + second);
    }

    @Test
    void aForcedDeletionOfARunningJobKeepsItsResults() throws IOException {
        LaunchBuilder job = job("").script("echo >a; echo ready; sleep 600").option(JobAttributes.STAGE_OUT, "a@far:a");
        node.awaitLine(node.start(job), "out");
        node.server.send(new ToMom.Forget(job.run()));
        RealMomFixture.awaitCondition(() -> Files.notExists(node.runDirectory(job)));
        assertThat(files(job)).anyMatch(name -> Files.exists(node.file(job, name + "/a")));
    }

    @Test
    void aCopyHasATimeLimit() throws IOException {
        FromMom.Ended end = node.run(job("$copy_timeout 1").script("true").option(JobAttributes.STAGE_IN, "x@slow:x"));
        assertThat(end.detail()).endsWith("the copy reached its time limit");
        assertThat(RealMomFixture.isAlive(slowCopy())).isFalse();
    }

    @Test
    void aDeletionEndsStageIn() throws IOException {
        LaunchBuilder job = node.start(job("").script("true").option(JobAttributes.STAGE_IN, "x@slow:x"));
        long copy = slowCopy();
        node.server.send(new ToMom.Stop(job.run()));
        assertThat(node.server.awaitEnd(job.run()).cause()).isEqualTo(FromMom.EndCause.STOPPED);
        assertThat(RealMomFixture.isAlive(copy)).isFalse();
        assertThat(files(job)).isEmpty();
    }

    @Test
    void aShepherdThatDiesDuringStageInLeavesNoSandbox() throws IOException {
        LaunchBuilder job = node.start(job("").script("true").option(JobAttributes.STAGE_IN, "x@slow:x"));
        slowCopy();
        node.shepherd(job).destroyForcibly();
        assertThat(node.server.awaitEnd(job.run()).cause()).isEqualTo(FromMom.EndCause.INTERRUPTED);
        assertThat(files(job)).isEmpty();
    }

    @Test
    void aForcedDeletionEndsStageOutAndKeepsTheResults() throws IOException {
        LaunchBuilder job = node.start(job("").script("echo >a").option(JobAttributes.STAGE_OUT, "a@slow:a"));
        long copy = slowCopy();
        node.server.send(new ToMom.Forget(job.run()));
        RealMomFixture.awaitCondition(() -> Files.notExists(node.runDirectory(job)));
        assertThat(RealMomFixture.isAlive(copy)).isFalse();
        assertThat(files(job)).anyMatch(name -> Files.exists(node.file(job, name + "/a")));
    }

    @Test
    void aRunThatIsGivenUpDeliversItsOutputAndLeavesNoSandbox() throws IOException {
        LaunchBuilder job = job("").submittedOn("far").script("echo out; echo >\"$WORK/ready\"; sleep 600");
        node.awaitLine(node.start(job), "ready");
        node.server.send(new ToMom.Forget(job.run()));
        RealMomFixture.awaitCondition(() -> Files.notExists(node.runDirectory(job)));
        assertThat(node.file(job, "out")).hasContent("out");
        assertThat(files(job)).containsExactlyInAnyOrder("out", "err", "ready");
    }

    @ParameterizedTest
    @CsvSource({"localhost, false", "far, false", "far, true", "sftp, true"})
    void jobsThatShareAFileReplaceWhatIsOldAndLoseNoLine(String host, boolean hasShell) throws IOException {
        LaunchBuilder first = job(hasShell ? "$rshcmd \"" + node.workDirectory + "/ssh\"" : "");
        Path log = Files.writeString(node.file(first, "it's a $log"), "old\n");
        Files.setLastModifiedTime(log, FileTime.from(Instant.now().minusSeconds(60)));
        long since = Instant.now().getEpochSecond();
        List<LaunchBuilder> jobs = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            LaunchBuilder job = node.job().submittedOn(host).script("echo out$N; echo err$N >&2");
            jobs.add(node.start(
                    job.variable("N", i).outputSpec(log, log, "n", "n").sharingOutputWith(first, since)));
        }
        jobs.forEach(job -> assertThat(node.server.awaitEnd(job.run()).detail()).isNull());
        assertThat(Files.readAllLines(log)).hasSize(40).doesNotHaveDuplicates().doesNotContain("old");
    }

    @ParameterizedTest
    @CsvSource({"out, false", "out, true", "'', false", "'', true"})
    void aRerunAddsToCopiedOutput(String name, boolean hasShell) throws IOException {
        LaunchBuilder job = job(hasShell ? "$rshcmd \"" + node.workDirectory + "/ssh\"" : "")
                .submittedOn("far");
        node.run(job.script("echo $PBS_JOBID").outputSpec(node.file(job, name), "/dev/null", "n", "n"));
        Path file = node.file(job, name.isEmpty() ? job.run().job() + ".srv.OU" : name);
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
        node.run(job.attempt(2));
        assertThat(Files.readAllLines(file)).hasSize(2);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void keptOutputOutlivesTheSandbox() throws IOException {
        LaunchBuilder job = new LaunchBuilder(ProcessHandle.current().pid() + 1_000_000).shell("/bin/sh");
        job("");
        node.run(
                job.option(JobAttributes.SANDBOX, "PRIVATE").script("echo kept").outputSpec("o", "e", "oe", "oe"));
        Path kept =
                Path.of(System.getProperty("user.home"), "demo.o" + job.run().job());
        try {
            assertThat(kept).hasContent("kept");
        } finally {
            Files.deleteIfExists(kept);
        }
    }

    @Test
    void aBrokenTmpdirIsTheNodesFault() throws IOException {
        FromMom.Ended end = node.run(job("$tmpdir /no/such/directory").script("true"));
        assertThat(end.cause()).isEqualTo(FromMom.EndCause.NODE_FAULT);
        assertThat(end.detail()).startsWith("cannot make /no/such/directory/");
    }

    @Test
    void aMissingUserOrHomeFailsTheStartAndNotTheStageIn() throws IOException {
        assumeTrue(RealMomFixture.isRoot());
        for (String user : List.of("no-such-user", "nobody")) {
            LaunchBuilder plain = node.job().user(user).script("true");
            LaunchBuilder staged =
                    node.job().user(user).script("true").option(JobAttributes.STAGE_IN, "x@n1:/etc/passwd");
            assertThat(List.of(node.run(plain), node.run(staged))).allSatisfy(end -> {
                assertThat(end.cause()).isEqualTo(FromMom.EndCause.NOT_STARTED);
                assertThat(end.detail()).containsAnyOf("no user no-such-user", "cannot enter /nonexistent");
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeletedJobStagesOutAndARequeuedOneDoesNot(boolean requeue) throws IOException {
        LaunchBuilder job = job("").script("echo half >a; echo ready; sleep 600");
        node.awaitLine(node.start(job.option(JobAttributes.STAGE_OUT, "a@n1:" + node.file(job, "a"))), "out");
        node.server.send(new ToMom.Stop(job.run(), requeue));
        node.server.awaitEnd(job.run());
        assertThat(String.join(" ", Stream.of(files(job)).sorted().toList()))
                .isEqualTo(requeue ? "err out" : "a err out");
    }

    @Test
    void aJobKeepsItsStatusIfItsShepherdDiesDuringStageOut() throws IOException {
        LaunchBuilder job = node.start(
                job("$copy_timeout 2").script("echo >a; exit 3").option(JobAttributes.STAGE_OUT, "a@slow:a"));
        long copy = slowCopy();
        node.shepherd(job).destroyForcibly();
        FromMom.Ended end = node.server.awaitEnd(job.run());
        assertThat(end.exitStatus()).isEqualTo(3);
        assertThat(end.detail()).contains("time limit");
        assertThat(RealMomFixture.isAlive(copy)).isFalse();
    }

    @Test
    void copiesWithTheOwnersRights() throws IOException {
        assumeTrue(RealMomFixture.isRoot());
        LaunchBuilder reader = job("").user("daemon").script("true");
        Path roots = Files.setAttribute(Files.writeString(node.file(reader, "roots"), "precious"), "unix:mode", 0600);
        assertThat(node.run(reader.option(JobAttributes.STAGE_IN, "x@n1:" + roots))
                        .detail())
                .contains("Permission denied");

        LaunchBuilder writer = job("").user("daemon").script("echo >x");
        Path link = Files.createSymbolicLink(node.file(writer, "link"), roots);
        assertThat(node.run(writer.option(JobAttributes.STAGE_OUT, "x@n1:" + link))
                        .detail())
                .contains("Permission denied");
        assertThat(roots).hasContent("precious");
    }

    @Test
    void outputForAnotherHostIsCopiedOrKept() throws IOException {
        LaunchBuilder job = job("").submittedOn("far").script("echo out; echo err >&2; ls \"$WORK\" | grep OU");
        FromMom.Ended end = node.run(job.outputSpec(node.file(job, ""), "dead:err", "n", "n"));
        assertThat(node.file(job, job.run().job() + ".srv.OU")).hasContent("out");
        assertThat(end.stagedOut()).isFalse();
        assertThat(end.detail()).startsWith("cannot copy to dead:err: ssh: no route to host; stderr is kept in ");
        Path kept = Path.of(end.detail().replaceFirst(".* kept in ", ""));
        assertThat(kept).hasContent("err");
        assertThat(kept.getParent().getParent().toFile().list()).hasSize(1);
    }

    @Test
    void twoStreamsForOneFileOnAnotherHostShareIt() throws IOException {
        LaunchBuilder job = job("").submittedOn("far").script("echo out; echo err >&2");
        node.run(job.outputSpec(node.file(job, "both"), node.file(job, "both"), "n", "n"));
        assertThat(node.file(job, "both")).hasContent("out\nerr");
    }

    @Test
    void usecpWritesInPlace() throws IOException {
        LaunchBuilder job = job("$usecp dead:/export \"" + node.workDirectory + "\"")
                .submittedOn("dead")
                .script("echo out; cat \"$WORK/out\" >\"$WORK/seen\"");
        FromMom.Ended end = node.run(job.outputSpec("/export/" + job.run().job() + "/out", "/dev/null", "n", "n"));
        assertThat(end.stagedOut()).isTrue();
        assertThat(node.file(job, "seen")).hasContent("out");
    }

    @ParameterizedTest
    @CsvSource({"oe, 0, err, ''", "e, 0, err, out", "oe, 1, err, err out", "e, 0, out, out"})
    void removesOutputAfterSuccessOnly(String streams, int status, String stderr, String left) throws IOException {
        LaunchBuilder job = job("").script("exit " + status).option(JobAttributes.REMOVE_FILES, streams);
        node.run(job.outputSpec(node.file(job, "out"), node.file(job, stderr), "n", "n"));
        assertThat(String.join(" ", Stream.of(files(job)).sorted().toList())).isEqualTo(left);
    }
}
