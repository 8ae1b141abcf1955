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
import org.partita.core.fixture.Suspended;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;
import org.partita.mom.contain.Cgroups;
import org.partita.mom.contain.Cgroups.Duty;
import org.partita.mom.launch.Fields;

/** Real jobs under each kind of cgroup that this machine lets the tester use. Two harmless devices stand in for GPUs. */
@ParameterizedClass
@EnumSource(
        names = {"ANY", "V1", "NONE"},
        value = Cgroups.Choice.class)
class LimitsTest {
    private static final String HOLD_32MB =
            "dd if=/dev/zero bs=32M count=1 2>/dev/null | { head -c 1 >/dev/null; echo >>\"$WORK/held\"; sleep 600; }";
    private static final String WAIT = "echo $$ >\"$WORK/pid\"; exec sleep 600";

    @RegisterExtension
    static final TestNode node = new TestNode();

    private static String[] options;
    private static Set<Duty> duties;

    @Parameter
    Cgroups.Choice choice;

    @BeforeParameterizedClassInvocation
    static void startMom(Cgroups.Choice choice) {
        duties = Cgroups.find(Path.of("/proc/self"), choice).parents().keySet();
        options = new String[] {
            "--cgroups",
            choice.name(),
            "--gpus",
            "/dev/full,/dev/random",
            choice == Cgroups.Choice.V1 ? "--pin" : "--no-pin"
        };
        node.killMom();
        node.startMom(options);
    }

    @Test
    void processesThatAreTooLargeTogetherAreKilled() throws IOException {
        Launches job = node.job().asking("select=1:mem=48mb").script(HOLD_32MB + " &\n" + HOLD_32MB);
        Ended end = node.run(job);
        assertThat(end).extracting(Ended::cause, Ended::exitStatus).containsExactly(Cause.EXCEEDED, -27);
        assertThat(node.read(job, "err")).containsPattern("=>> PBS: job killed: mem \\d+kb exceeded limit 49152kb\n");
    }

    @Test
    void aScriptThatOutlivesTheKillIsStillBlamed() throws IOException {
        assumeTrue(duties.contains(Duty.MEMORY));
        assertThat(node.run(node.job()
                                .asking("select=1:mem=16mb")
                                .script("dd if=/dev/zero of=/dev/null bs=64M count=1; exit 0"))
                        .exitStatus())
                .isEqualTo(-27);
        assertThat(node.run(node.job().asking("select=1:mem=1kb").script("true"))
                        .exitStatus())
                .isEqualTo(-27);
    }

    @Test
    void theWrapperRecordsTheOffendersDeathAndTheRestGetSigterm() throws IOException {
        Launches job = node.job().asking("select=1:mem=24mb").script("""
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
        assumeFalse(Files.getFileStore(node.work).type().equals("tmpfs"));
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/python3")));
        Launches job = node.job().script("""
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
        Launches job = node.job().script("dd if=/dev/zero of=/dev/null bs=40M count=1");
        assertThat(node.run(job).usage().memBytes()).isBetween(39L << 20, 60L << 20);
    }

    /** A limit on a cgroup of the test's own, above the job's, stands in for the size of the host. */
    @Test
    void aKillForTheHostsShortageIsNamedAndNotBlamedOnTheJob() throws IOException {
        assumeTrue(choice == Cgroups.Choice.V1 && duties.contains(Duty.MEMORY));
        Path own = Cgroups.find(Path.of("/proc/self"), choice)
                .parents()
                .get(Duty.MEMORY)
                .directory();
        Path host = Files.createDirectory(
                own.resolve("host." + ProcessHandle.current().pid()));
        try {
            Files.writeString(host.resolve("memory.limit_in_bytes"), "400M");
            Files.writeString(host.resolve("memory.swappiness"), "0");
            node.killMom();
            node.wrapper = List.of("sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"", host.toString());
            node.startMom(options);
            Launches job = node.job()
                    .asking("select=1:mem=2gb")
                    .script("echo 1000 >/proc/self/oom_score_adj; exec dd if=/dev/zero of=/dev/null bs=1G count=1");
            Ended end = node.run(job);
            assertThat(end).extracting(Ended::cause, Ended::exitStatus).containsExactly(Cause.EXITED, 137);
            assertThat(end.detail()).contains("the host ran out of memory", "OOM killer");
            assertThat(node.read(job, "err")).isEqualTo("=>> PBS: " + end.detail() + "\n");
        } finally {
            node.killMom();
            node.wrapper = List.of();
            node.startMom(options);
            Files.delete(host);
        }
    }

    @Test
    void sharedPagesCountOnce() throws IOException {
        Launches job = node.job()
                .asking("select=1:mem=64mb")
                .script(
                        "x=$(head -c 10000000 /dev/zero | tr '\\0' x); for i in 1 2 3 4 5 6 7 8 9; do (sleep 0.7; :) & done; wait");
        assertThat(node.run(job).exitStatus()).isZero();
    }

    @Test
    void cpuTimeIsAddedUpAndLimited() throws IOException {
        Launches job = node.job()
                .asking("cput=1")
                .script("while :; do sh -c 'i=0; while [ $i -lt 9999 ]; do i=$((i+1)); done'; done");
        Ended end = node.run(job);
        assertThat(end).extracting(Ended::cause, Ended::exitStatus).containsExactly(Cause.EXCEEDED, -28);
        assertThat(end.usage().cpuMillis()).isBetween(1000L, 4000L);
        assertThat(node.read(job, "err")).containsPattern("job killed: cput \\d exceeded limit 1\n");
    }

    @Test
    void aJobGetsItsCpuOrItsWorthOfTime() throws IOException {
        assumeTrue(duties.containsAll(Set.of(Duty.QUOTA, Duty.PINNING))
                && Runtime.getRuntime().availableProcessors() > 1);
        Launches job = node.job().script("for i in 1 2; do timeout 1 sh -c 'while :; do :; done' & done; wait");
        Launches count = node.job().script("env -i nproc");
        node.run(count);
        assertThat(node.read(count, "out").equals("1\n")).isEqualTo(choice == Cgroups.Choice.V1);
        long started = System.nanoTime();
        long used = node.run(job).usage().cpuMillis();
        assertThat(used).isLessThan((System.nanoTime() - started) / 1_000_000 + 200);
    }

    @Test
    void eachJobCanOpenOnlyItsOwnGpus() throws IOException {
        String look =
                "exec >\"$WORK/draft\"; echo \"[$CUDA_VISIBLE_DEVICES]\" $(for d in full random; do true </dev/$d && echo $d; done); mv \"$WORK/draft\" \"$WORK/seen\"; sleep 600";
        boolean fenced = duties.contains(Duty.DEVICES);
        Launches first =
                node.start(node.job().asking("select=1:ngpus=1:ncpus=0").script(look));
        assertThat(node.awaitLine(first, "seen")).isEqualTo(fenced ? "[0] full" : "[0] full random");
        if (choice == Cgroups.Choice.ANY) {
            node.killMom();
            node.startMom(options);
        }
        Launches second =
                node.start(node.job().asking("select=1:ngpus=1:ncpus=0").script(look));
        Launches none =
                node.start(node.job().variable("CUDA_VISIBLE_DEVICES", "0,1").script(look));
        assertThat(node.awaitLine(second, "seen")).isEqualTo(fenced ? "[0] random" : "[1] full random");
        assertThat(node.awaitLine(none, "seen")).isEqualTo(fenced ? "[]" : "[] full random");
        for (Launches job : List.of(first, second, none)) {
            List<Path> cgroups = cgroups(job);
            node.server.send(new ToMom.Stop(job.run()));
            node.server.ended(job.run());
            assertThat(cgroups).noneMatch(Files::exists);
        }
    }

    @Test
    void aJobMaySwapOnlyWhileItIsFrozen() throws IOException {
        Launches job = node.start(node.job().asking("mem=64mb").script(WAIT));
        node.awaitLine(job, "pid");
        Path setting = cgroups(job).stream()
                .flatMap(cgroup -> Stream.of(cgroup.resolve("memory.swappiness"), cgroup.resolve("memory.swap.max")))
                .filter(Files::exists)
                .findFirst()
                .orElse(null);
        for (Pace pace : setting == null ? List.<Pace>of() : List.of(Pace.FROZEN, Pace.RUNNING)) {
            node.server.send(new ToMom.Pause(job.run(), pace));
            TestNode.until(() -> Files.readString(setting).strip().equals("0") == (pace == Pace.RUNNING));
        }
        node.server.send(new ToMom.Stop(job.run()));
        node.server.ended(job.run());
        assumeThat(setting).as("a cgroup that limits swap").isNotNull();
    }

    @Test
    void aSuspendedJobWhoseShepherdDiesLeavesNothing() throws IOException {
        Launches job = node.start(node.job().script("(setsid env -i sleep 600 & echo $! >\"$WORK/stray\"); " + WAIT));
        long pid = Long.parseLong(node.awaitLine(job, "pid"));
        long stray = Long.parseLong(node.awaitLine(job, "stray"));
        List<Path> cgroups = cgroups(job);
        assertThat(cgroups.isEmpty()).isEqualTo(duties.isEmpty());
        node.server.send(new ToMom.Pause(job.run(), Pace.FROZEN));
        TestNode.until(() -> Suspended.is(pid) && Suspended.is(stray));
        if (duties.contains(Duty.FREEZER)) {
            node.shepherd(job).destroyForcibly();
        } else {
            node.shepherd(job).destroy();
        }
        assertThat(node.server.ended(job.run()).cause()).isEqualTo(Cause.INTERRUPTED);
        TestNode.until(() -> !TestNode.isAlive(pid) && !TestNode.isAlive(stray));
        assertThat(cgroups).noneMatch(Files::exists);
    }

    private static List<Path> cgroups(Launches job) throws IOException {
        List<Path> directories =
                Fields.parse(Files.readAllBytes(node.directory(job).resolve("bounds"))).all("cgroup").stream()
                        .map(Path::of)
                        .toList();
        assertThat(directories).allMatch(Files::isDirectory);
        return directories;
    }
}
