package org.partita.mom;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.JobAttributes;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;

/** What a job finds when it starts. */
class JobSetupTest {
    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    @Test
    void helloDescribesTheNode() {
        NodeHardware hardware = node.server.received(FromMom.Hello.class).get(0).hardware();
        assertThat(hardware.host()).isEqualTo("n1");
        assertThat(hardware.ncpus()).isEqualTo(7);
        assertThat(hardware.memBytes()).isEqualTo(3L << 30);
        assertThat(hardware.pcpus()).isEqualTo(Runtime.getRuntime().availableProcessors());
    }

    @Test
    void ownVariablesBeatInheritedOnesAndTheRestArriveUnchanged() throws IOException {
        String odd = "a,b \"q\" \\z\n$HOME `x` é";
        LaunchBuilder job = node.job()
                .requesting("select=1:ncpus=2")
                .variable("PBS_JOBID", "parent")
                .variable("USER", "stranger")
                .variable("ODD", odd)
                .command("env", "-0");
        node.run(job);
        assertThat(node.read(job, "out").split("\0"))
                .contains("PBS_JOBID=" + job.run().job() + ".srv", "PBS_JOBNAME=demo", "PBS_QUEUE=workq", "NCPUS=2")
                .contains("ODD=" + odd, "USER=" + System.getProperty("user.name"), "SHELL=/bin/sh")
                .contains("PBS_CONF_FILE=" + node.conf.file(), "PBS_JOBDIR=" + System.getProperty("user.home"))
                .doesNotContain("PBS_JOBID=parent", "USER=stranger")
                .filteredOn(variable -> variable.startsWith("PARTITA_"))
                .containsExactly("PARTITA_URL=" + node.conf.url());
    }

    @Test
    void startsClean() throws IOException {
        LaunchBuilder job = node.job().script("umask; cat; cat \"$PBS_NODEFILE\"; stat -c %a \"$TMPDIR\" \"$0\"; pwd");
        LaunchBuilder signals = node.job().command("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status");
        LaunchBuilder descriptors = node.job().command("ls", "/proc/self/fd");
        Stream.of(job, signals, descriptors).forEach(node::run);
        assertThat(node.read(job, "out")).isEqualTo("0077\nn1\n700\n500\n" + System.getProperty("user.home") + "\n");
        assertThat(node.read(signals, "out")).matches("SigBlk:\t0+\nSigIgn:\t0+\n");
        assertThat(node.read(descriptors, "out")).isEqualTo("0\n1\n2\n3\n"); // Descriptor 3 is opened by ls itself.
    }

    @Test
    void theUmaskHoldsForTheJobAndItsOutput() throws IOException {
        LaunchBuilder job =
                node.job().option(JobAttributes.UMASK, "027").script("umask; stat -c %a \"$WORK/out\" \"$TMPDIR\"");
        node.run(job);
        assertThat(node.read(job, "out")).isEqualTo("0027\n640\n700\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bin/bash", "/bin/dash", "/bin/zsh", "/bin/tcsh", "/bin/csh", "/bin/ksh"})
    void eachShellRunsScriptsAndPassesArgumentsVerbatim(String shell) throws IOException {
        assumeTrue(Files.isExecutable(Path.of(shell)));
        LaunchBuilder script = node.job().shell(shell).script("readlink /proc/$$/exe\nprintenv PATH\nexit 3\n");
        LaunchBuilder command = node.job().shell(shell).command("printf", "[%s]", "b  c", "", "$HOME", "'\"!\n<&>*");
        node.start(command);
        assertThat(node.run(script).exitStatus()).isEqualTo(3);
        node.server.awaitEnd(command.run());
        assertThat(node.read(script, "out")).startsWith(Path.of(shell).toRealPath() + "\n" + node.conf.bin() + ":");
        assertThat(node.read(command, "out")).isEqualTo("[b  c][][$HOME]['\"!\n<&>*]");
    }

    @Test
    void theShellIsALoginShellWhoseProfileMayReplaceIt() throws IOException {
        LaunchBuilder job = node.job().script("#!/bin/sh\necho $FROM_PROFILE");
        assumeTrue(Files.isExecutable(Path.of("/bin/zsh")));
        Files.writeString(node.file(job, ".zprofile"), "export FROM_PROFILE=yes; exec /bin/sh\n");
        node.run(job.shell("/bin/zsh").variable("ZDOTDIR", node.file(job, "")));
        assertThat(node.read(job, "out")).isEqualTo("yes\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#!/bin/sh", "#!/bin/bash -l", "#! /usr/bin/env bash"})
    void pathStartsWithTheClusterAndThenWhatWasSubmitted(String shebang) throws IOException {
        LaunchBuilder job = node.job().variable("PATH", "/my/bin").script(shebang + "\necho \"$PATH\"");
        node.run(job);
        assertThat(node.read(job, "out")).startsWith(node.conf.bin() + ":/my/bin:");
    }

    @Test
    void aProfileCannotReplaceTheJobsTokenOrUrl() throws IOException {
        LaunchBuilder job =
                node.job().variable("PARTITA_TOKEN", "own").script("#!/bin/sh\necho $PARTITA_TOKEN $PARTITA_URL");
        Path shell = node.file(job, "sh");
        Files.writeString(shell, "#!/bin/sh\nPARTITA_TOKEN=users PARTITA_URL=elsewhere exec /bin/sh \"$@\"\n");
        assertThat(shell.toFile().setExecutable(true)).isTrue();
        node.run(job.shell(shell.toString()));
        assertThat(node.read(job, "out")).isEqualTo("own " + node.conf.url() + "\n");
    }

    @Test
    void anInterpreterComesFromTheShebangOrFromTheShellList() throws IOException {
        LaunchBuilder shebang = node.job().script("#!/bin/cat -n\n");
        LaunchBuilder listed = node.job().shell("/no/sh@n2,/bin/cat@n1").script("text\n");
        node.run(shebang);
        node.run(listed);
        assertThat(node.read(shebang, "out")).endsWith("1\t#!/bin/cat -n\n");
        assertThat(node.read(listed, "out")).isEqualTo("text\n");
    }

    @Test
    void anUnknownUserOrANulCharacterStartsNothing() throws IOException {
        Ended unknown = node.run(node.job().user("no-such-user").command("true"));
        Ended nul = node.run(node.job().variable("A", "x\0user=root").command("true"));
        assertThat(List.of(unknown, nul))
                .extracting(Ended::cause)
                .containsExactly(EndCause.NOT_STARTED, EndCause.DECLINED);
        assertThat(unknown.detail()).contains("no user no-such-user");
        assertThat(nul.detail()).contains("NUL");
    }

    @Test
    void rootRunsAJobAsItsOwnerWhoCannotReadOtherJobs() throws IOException {
        assumeTrue(RealMomFixture.isRoot());
        LaunchBuilder other = node.job().script("true");
        node.run(other);
        LaunchBuilder job = node.job()
                .user("daemon")
                .variable("OTHER", node.runDirectory(other))
                .script("""
                id -un; id -G | grep -cw 0; stat -c %U "$TMPDIR" "$WORK/out"
                for file in script entry taken nodes; do test -r "$OTHER/$file" && echo $file; done
                """);
        node.run(job);
        assertThat(node.read(job, "out")).isEqualTo("daemon\n0\ndaemon\ndaemon\nnodes\n");
    }

    @Test
    void aJobRunsOnlyInAGroupThatItsOwnerHasOnTheNode() throws IOException {
        LaunchBuilder plain = node.job().command("id", "-gn");
        node.run(plain);
        LaunchBuilder chosen = node.job().group(node.read(plain, "out").strip()).command("id", "-gn");
        node.run(chosen);
        assertThat(node.read(chosen, "out")).isEqualTo(node.read(plain, "out"));
        for (String group : List.of("no-such-group", "tty")) {
            Ended end = node.run(node.job().group(group).command("true"));
            assertThat(end.cause()).isEqualTo(EndCause.NOT_STARTED);
            assertThat(end.detail()).contains("is not in group " + group);
        }
    }

    @Test
    void anOrdinaryUserRunsNobodyElsesJobs() throws IOException {
        assumeFalse(RealMomFixture.isRoot());
        Ended end = node.run(node.job().user("root").command("true"));
        assertThat(end.cause()).isEqualTo(EndCause.NOT_STARTED);
        assertThat(end.detail()).contains("not run by root");
    }

    @ParameterizedTest
    @CsvSource({
        "--name=n1, 1, has a pbs_mom already",
        "--name=../x, 1, cannot name a node",
        "--mem=lots, 1, 512mb",
        "--ncpu=1, 2, --help"
    })
    void aBadStartIsExplainedInOneLine(String argument, int status, String cause) throws Exception {
        Process second = node.momCommand(argument).start();
        assertThat(second.inputReader(UTF_8).lines()).singleElement().asString().contains(cause);
        assertThat(second.waitFor()).isEqualTo(status);
    }
}
