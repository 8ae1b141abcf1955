package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.partita.core.fixture.ProcessStateProbe;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.ToMom;
import org.partita.mom.contain.CgroupHierarchies;
import org.partita.mom.contain.CgroupHierarchies.Capability;
import org.partita.mom.launch.ShepherdFields;

/** Real jobs under each kind of cgroup that this machine lets the tester use. Two harmless devices stand in for GPUs. */
@ParameterizedClass
@EnumSource(
        names = {"ANY", "V1", "NONE"},
        value = CgroupHierarchies.VersionChoice.class)
class JobResourceLimitsTest {
    private static final String HOLD_32MB =
            "dd if=/dev/zero bs=32M count=1 2>/dev/null | { head -c 1 >/dev/null; echo >>\"$WORK/held\"; sleep 600; }";
    private static final String WAIT = "echo $$ >\"$WORK/pid\"; exec sleep 600";

    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    private static String[] options;
    private static Set<Capability> duties;

    @Parameter
    CgroupHierarchies.VersionChoice choice;

    @BeforeParameterizedClassInvocation
    static void startMom(CgroupHierarchies.VersionChoice choice) {
        duties = CgroupHierarchies.discover(Path.of("/proc/self"), choice)
                .parents()
                .keySet();
        options = new String[] {
            "--cgroups",
            choice.name(),
            "--gpus",
            "/dev/full,/dev/random",
            choice == CgroupHierarchies.VersionChoice.V1 ? "--pin" : "--no-pin"
        };
        node.killMom();
        node.startMom(options);
    }

    @Test
    void processesThatAreTooLargeTogetherAreKilled() throws IOException {
        LaunchBuilder job = node.job().requesting("select=1:mem=48mb").script(HOLD_32MB + " &\n" + HOLD_32MB);
        Ended end = node.run(job);
        assertThat(end).extracting(Ended::cause, Ended::exitStatus).containsExactly(EndCause.EXCEEDED, -27);
        assertThat(node.read(job, "err")).containsPattern("=>> PBS: job killed: mem \\d+kb exceeded limit 49152kb\n");
    }

    @Test
    void aScriptThatOutlivesTheKillIsStillBlamed() throws IOException {
        assumeTrue(duties.contains(Capability.MEMORY));
        assertThat(node.run(node.job()
                                .requesting("select=1:mem=16mb")
                                .script("dd if=/dev/zero of=/dev/null bs=64M count=1; exit 0"))
                        .exitStatus())
                .isEqualTo(-27);
        assertThat(node.run(node.job().requesting("select=1:mem=1kb").script("true"))
                        .exitStatus())
                .isEqualTo(-27);
    }

    @Test
    void theWrapperRecordsTheOffendersDeathAndTheRestGetSigterm() throws IOException {
        LaunchBuilder job = node.job().requesting("select=1:mem=24mb").script("""
                (trap 'echo term >"$WORK/rest"; exit' TERM; sleep 600 & wait) &
                mkfifo "$WORK/pipe"; exec 3<>"$WORK/pipe"
                dd if=/dev/zero of="$WORK/pipe" bs=64M count=1
                echo $? >"$WORK/status"
                """);
        Ended end = node.run(job);
        assertThat(end).extracting(Ended::exitStatus, Ended::detail).containsExactly(-27, null);
        assertThat(end.usage().memBytes()).isGreaterThanOrEqualTo(24L << 20);
        assertThat(node.read(job, "status") + node.read(job, "rest")).isEqualTo("137\nterm\n");
    }

    @Test
    void filesThatAJobWritesOrMapsAreNotItsMemory() throws IOException {
        assumeFalse(Files.getFileStore(node.workDirectory).type().equals("tmpfs"));
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/python3")));
        LaunchBuilder job = node.job().script("""
                cd "$WORK"; dd if=/dev/zero of=big bs=1M count=128
                /usr/bin/python3 -c 'import mmap, time
                f = open("big", "r+b"); m = mmap.mmap(f.fileno(), 0); m.find(b"x"); time.sleep(2.2)'
                status=$?; rm big; exit $status
                """);
        Ended end = node.run(job);
        assertThat(end.exitStatus()).isZero();
        assertThat(end.usage().memBytes()).isBetween(1L << 20, 32L << 20);
    }

    @Test
    void aBurstBetweenTwoSamplesIsCounted() throws IOException {
        LaunchBuilder job = node.job().script("dd if=/dev/zero of=/dev/null bs=40M count=1");
        assertThat(node.run(job).usage().memBytes()).isBetween(39L << 20, 60L << 20);
    }

    /** A limit on a cgroup that the test creates above the job's simulates the host's memory size. */
    @Test
    void aKillForTheHostsShortageIsNamedAndNotBlamedOnTheJob() throws IOException {
        assumeTrue(choice == CgroupHierarchies.VersionChoice.V1 && duties.contains(Capability.MEMORY));
        Path own = CgroupHierarchies.discover(Path.of("/proc/self"), choice)
                .parents()
                .get(Capability.MEMORY)
                .directory();
        Path host = Files.createDirectory(
                own.resolve("host." + ProcessHandle.current().pid()));
        try {
            Files.writeString(host.resolve("memory.limit_in_bytes"), "400M");
            Files.writeString(host.resolve("memory.swappiness"), "0");
            node.killMom();
            node.commandPrefix = List.of("sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"", host.toString());
            node.startMom(options);
            LaunchBuilder job = node.job()
                    .requesting("select=1:mem=2gb")
                    .script("echo 1000 >/proc/self/oom_score_adj; exec dd if=/dev/zero of=/dev/null bs=1G count=1");
            Ended end = node.run(job);
            assertThat(end).extracting(Ended::cause, Ended::exitStatus).containsExactly(EndCause.EXITED, 137);
            assertThat(end.detail()).contains("the host ran out of memory", "OOM killer");
            assertThat(node.read(job, "err")).isEqualTo("=>> PBS: " + end.detail() + "\n");
        } finally {
            node.killMom();
            node.commandPrefix = List.of();
            node.startMom(options);
            Files.delete(host);
        }
    }

    @Test
    void sharedPagesCountOnce() throws IOException {
        LaunchBuilder job = node.job()
                .requesting("select=1:mem=64mb")
                .script(
                        "x=$(head -c 10000000 /dev/zero | tr '\\0' x); for i in 1 2 3 4 5 6 7 8 9; do (sleep 0.7; :) & done; wait");
        assertThat(node.run(job).exitStatus()).isZero();
    }

    @Test
    void cpuTimeIsAddedUpAndLimited() throws IOException {
        LaunchBuilder job = node.job()
                .requesting("cput=1")
                .script("while :; do sh -c 'i=0; while [ $i -lt 9999 ]; do i=$((i+1)); done'; done");
        Ended end = node.run(job);
        assertThat(end).extracting(Ended::cause, Ended::exitStatus).containsExactly(EndCause.EXCEEDED, -28);
        assertThat(end.usage().cpuMillis()).isBetween(1000L, 4000L);
        assertThat(node.read(job, "err")).containsPattern("job killed: cput \\d exceeded limit 1\n");
    }

    @Test
    void aJobGetsItsCpuOrItsWorthOfTime() throws IOException {
        assumeTrue(duties.containsAll(Set.of(Capability.CPU_QUOTA, Capability.PINNING))
                && Runtime.getRuntime().availableProcessors() > 1);
        LaunchBuilder job = node.job().script("for i in 1 2; do timeout 1 sh -c 'while :; do :; done' & done; wait");
        LaunchBuilder count = node.job().script("env -i nproc");
        node.run(count);
        assertThat(node.read(count, "out").equals("1\n")).isEqualTo(choice == CgroupHierarchies.VersionChoice.V1);
        long started = System.nanoTime();
        long used = node.run(job).usage().cpuMillis();
        assertThat(used).isLessThan((System.nanoTime() - started) / 1_000_000 + 200);
    }

    @Test
    void eachJobCanOpenOnlyItsOwnGpus() throws IOException {
        String look =
                "exec >\"$WORK/draft\"; echo \"[$CUDA_VISIBLE_DEVICES]\" $(for d in full random; do true </dev/$d && echo $d; done); mv \"$WORK/draft\" \"$WORK/seen\"; sleep 600";
        boolean fenced = duties.contains(Capability.DEVICES);
        LaunchBuilder first =
                node.start(node.job().requesting("select=1:ngpus=1:ncpus=0").script(look));
        assertThat(node.awaitLine(first, "seen")).isEqualTo(fenced ? "[0] full" : "[0] full random");
        if (choice == CgroupHierarchies.VersionChoice.ANY) {
            node.killMom();
            node.startMom(options);
        }
        LaunchBuilder second =
                node.start(node.job().requesting("select=1:ngpus=1:ncpus=0").script(look));
        LaunchBuilder none =
                node.start(node.job().variable("CUDA_VISIBLE_DEVICES", "0,1").script(look));
        assertThat(node.awaitLine(second, "seen")).isEqualTo(fenced ? "[0] random" : "[1] full random");
        assertThat(node.awaitLine(none, "seen")).isEqualTo(fenced ? "[]" : "[] full random");
        for (LaunchBuilder job : List.of(first, second, none)) {
            List<Path> cgroups = cgroups(job);
            node.server.send(new ToMom.Stop(job.run()));
            node.server.awaitEnd(job.run());
            assertThat(cgroups).noneMatch(Files::exists);
        }
    }

    @Test
    void aJobMaySwapOnlyWhileItIsFrozen() throws IOException {
        LaunchBuilder job = node.start(node.job().requesting("mem=64mb").script(WAIT));
        node.awaitLine(job, "pid");
        Path setting = cgroups(job).stream()
                .flatMap(cgroup -> Stream.of(cgroup.resolve("memory.swappiness"), cgroup.resolve("memory.swap.max")))
                .filter(Files::exists)
                .findFirst()
                .orElse(null);
        for (RunMode runMode : setting == null ? List.<RunMode>of() : List.of(RunMode.FROZEN, RunMode.RUNNING)) {
            node.server.send(new ToMom.SetRunMode(job.run(), runMode));
            RealMomFixture.awaitCondition(
                    () -> Files.readString(setting).strip().equals("0") == (runMode == RunMode.RUNNING));
        }
        node.server.send(new ToMom.Stop(job.run()));
        node.server.awaitEnd(job.run());
        assumeThat(setting).as("a cgroup that limits swap").isNotNull();
    }

    @Test
    void aSuspendedJobWhoseShepherdDiesLeavesNothing() throws IOException {
        LaunchBuilder job =
                node.start(node.job().script("(setsid env -i sleep 600 & echo $! >\"$WORK/stray\"); " + WAIT));
        long pid = Long.parseLong(node.awaitLine(job, "pid"));
        long stray = Long.parseLong(node.awaitLine(job, "stray"));
        List<Path> cgroups = cgroups(job);
        assertThat(cgroups.isEmpty()).isEqualTo(duties.isEmpty());
        node.server.send(new ToMom.SetRunMode(job.run(), RunMode.FROZEN));
        RealMomFixture.awaitCondition(() -> ProcessStateProbe.isSuspended(pid) && ProcessStateProbe.isSuspended(stray));
        if (duties.contains(Capability.FREEZER)) {
            node.shepherd(job).destroyForcibly();
        } else {
            node.shepherd(job).destroy();
        }
        assertThat(node.server.awaitEnd(job.run()).cause()).isEqualTo(EndCause.INTERRUPTED);
        RealMomFixture.awaitCondition(() -> !RealMomFixture.isAlive(pid) && !RealMomFixture.isAlive(stray));
        assertThat(cgroups).noneMatch(Files::exists);
    }

    private static List<Path> cgroups(LaunchBuilder job) throws IOException {
        List<Path> directories =
                ShepherdFields.parse(Files.readAllBytes(node.runDirectory(job).resolve("bounds")))
                        .all("cgroup")
                        .stream()
                        .map(Path::of)
                        .toList();
        assertThat(directories).allMatch(Files::isDirectory);
        return directories;
    }
}
