package org.partita.mom;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.Script;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;

/** What a job's process gets from the site's files, and does not inherit from its mom. */
class JobProcessTest {
    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    @AfterEach
    void removeSiteFiles() throws IOException {
        Files.deleteIfExists(config());
        Files.deleteIfExists(environment());
    }

    @Test
    void theStackAndLockedMemoryAreLiftedAsFarAsTheMomMay() throws Exception {
        String lift =
                "for l in s l; do ulimit -$l unlimited 2>/dev/null || ulimit -$l $(ulimit -H$l); ulimit -$l; done";
        byte[] highest =
                new ProcessBuilder("sh", "-c", lift).start().getInputStream().readAllBytes();
        node.killMom();
        node.commandPrefix = List.of("sh", "-c", "ulimit -Ss 4096; ulimit -Sl 0; exec \"$@\"", "sh");
        node.startMom();
        assertThat(output(node.job().script("ulimit -s; ulimit -l"))).isEqualTo(new String(highest, UTF_8));
    }

    @Test
    void theSiteSetsLimitsAndItsLastLineWins() throws IOException {
        Files.writeString(
                config(), "$rlimit stack 1mb\n$rlimit nofile 200 300\n$rlimit Stack 6mb\n$rlimit memlock 0\n");
        assertThat(output(node.job().script("ulimit -Ss; ulimit -Hs; ulimit -Sn; ulimit -Hn; ulimit -l")))
                .isEqualTo("6144\n6144\n200\n300\n0\n");
    }

    @Test
    void theNodesFactorsScaleTimesAndTheirLimits() throws IOException {
        Files.writeString(config(), "$wallmult 500\n");
        FromMom.Ended slept = node.run(node.job().requesting("walltime=200").script("sleep 100"));
        assertThat(slept.exitStatus()).isEqualTo(-29);
        assertThat(slept.usage().wallSeconds()).isGreaterThanOrEqualTo(200);

        Files.writeString(config(), "$cputmult 500\n");
        FromMom.Ended computed =
                node.run(node.job().requesting("cput=200,walltime=20").script("while :; do :; done"));
        assertThat(computed.exitStatus()).isEqualTo(-28);
        assertThat(computed.usage().cpuMillis()).isGreaterThan(200_000);
    }

    @Test
    void aJobThatEndsAtItsPcputSaysSo() throws IOException {
        FromMom.Ended end =
                node.run(node.job().requesting("pcput=1").script("ulimit -c 0; sh -c 'while :; do :; done'"));
        assertThat(end.exitStatus()).isEqualTo(152);
        assertThat(end.detail()).contains("exceeded resource pcput");
    }

    @Test
    void rootsJobsAndNewHooksCanBeKeptOut() throws IOException {
        Files.writeString(config(), "$reject_root_scripts True\n");
        FromMom.Ended end = node.run(node.job().user("root").script("true"));
        assertThat(end.cause()).isEqualTo(FromMom.EndCause.DECLINED);
        assertThat(end.detail()).contains("$reject_root_scripts");

        node.server.send(new ToMom.Hooks(List.of(new Hook("new", Settings.NONE, Script.of("#!/bin/sh\n")))));
        RealMomFixture.awaitCondition(() ->
                node.server.received(FromMom.HardwareChanged.class).toString().contains("hook new"));
        node.server.send(new ToMom.Hooks(List.of()));
    }

    @Test
    void theServerHearsOfARefusedLine() throws IOException {
        Files.writeString(config(), "$restrict_user True\n");
        node.killMom();
        assertThat(node.server
                        .awaitHelloAfter(node::startMom)
                        .hardware()
                        .advice()
                        .refused())
                .singleElement()
                .asString()
                .contains("$restrict_user", "sshd");
    }

    @Test
    void aJobDoesNotInheritProtectionFromTheOomKiller() throws Exception {
        Path launcher =
                Path.of("/proc/" + node.mom.children().findFirst().orElseThrow().pid(), "oom_score_adj");
        assumeTrue(
                new ProcessBuilder("sh", "-c", "echo -900 >" + launcher).start().waitFor() == 0);
        assertThat(output(node.job().script("cat /proc/self/oom_score_adj /proc/$PPID/oom_score_adj")))
                .isEqualTo("0\n-900\n");
    }

    @Test
    void theSitesVariablesYieldToTheJobs() throws IOException {
        Files.writeString(
                environment(),
                "SCRATCH=/scratch\nOWN=site\nPBS_JOBID=1\nHOME=/\nnot a setting\nLATIN=R\u00e9\n",
                ISO_8859_1);
        LaunchBuilder job = node.job()
                .variable("OWN", "job")
                .script("echo $SCRATCH $OWN $PBS_JOBID $HOME; printf $LATIN | od -An -tx1");
        assertThat(output(job))
                .isEqualTo(
                        "/scratch job " + job.run().job() + ".srv " + System.getProperty("user.home") + "\n 52 e9\n");
    }

    @Test
    void aNestedLoginBashKeepsTheCommandsAndTheUsersOwnBashEnv() throws IOException {
        LaunchBuilder job = node.job().script("""
                cd "$WORK"; echo 'PATH=/usr/bin:/bin' >.bash_profile; echo 'OWN=read' >own
                HOME=$WORK bash -c 'bash -lc "echo \\$OWN \\$PATH"'
                PATH=/bin bash -euxc 'echo $OWN $PATH' 2>&1 | grep -v '^+* OWN='
                """);
        assertThat(output(job.variable("BASH_ENV", node.file(job, "own"))))
                .isEqualTo("read " + node.conf.bin() + ":/usr/bin:/bin\n+ echo read /bin\nread /bin\n");
    }

    @Test
    void openMpiTakesALineOfTheNodeFileForOneSlot() throws IOException {
        assertThat(output(node.job().script("echo $OMPI_MCA_orte_set_default_slots $PRTE_MCA_prte_set_default_slots")))
                .isEqualTo("1 1\n");
    }

    @Test
    void theServerHearsOfALostGpuAndNoJobGetsIt() throws IOException {
        Path first = Files.createSymbolicLink(node.workDirectory.resolve("gpu0"), Path.of("/dev/full"));
        node.killMom();
        node.startMom("--gpus", first + ",/dev/random", "--cgroups", "none");
        int before = node.server.received(FromMom.HardwareChanged.class).size();
        Files.delete(first);
        RealMomFixture.awaitCondition(
                () -> node.server.received(FromMom.HardwareChanged.class).size() > before);
        assertThat(node.server
                        .received(FromMom.HardwareChanged.class)
                        .get(before)
                        .hardware()
                        .equipment())
                .extracting(NodeHardware.DeviceCounts::gpus, NodeHardware.DeviceCounts::maxGpus)
                .containsExactly(1, 2);
        assertThat(node.run(node.job().requesting("select=1:ngpus=2").script("true"))
                        .cause())
                .isEqualTo(FromMom.EndCause.DECLINED);
        assertThat(output(node.job()
                        .requesting("select=1:ngpus=1")
                        .script("echo $CUDA_VISIBLE_DEVICES $CUDA_DEVICE_ORDER")))
                .isEqualTo("1 PCI_BUS_ID\n");
    }

    private static Path environment() {
        return node.conf.home().root().resolve("pbs_environment");
    }

    private static Path config() {
        return node.conf.home().momPrivRoot().resolve("config");
    }

    private static String output(LaunchBuilder job) throws IOException {
        node.run(job);
        return node.read(job, "out");
    }
}
