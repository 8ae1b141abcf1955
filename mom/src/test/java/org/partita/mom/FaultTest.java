package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Hello;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;

/** Killing the mom, its launcher or a shepherd runs no job twice and loses no exit status. */
class FaultTest {
    private static final String GATED =
            "echo $$ >\"$WORK/pid\"; echo ran >>\"$WORK/runs\"; until [ -e \"$WORK/go\" ]; do sleep 0.02; done; exit 7";

    @RegisterExtension
    static final TestNode node = new TestNode();

    @Test
    void aNewMomTakesOverFromOneThatWasStopped() throws IOException {
        Launches endsAlone = running();
        Launches endsLater = running();
        Launches isStopped = running();
        String life = node.server.helloAfter(node.server::hangUp).hardware().life();
        node.mom.destroy();
        TestNode.until(() -> !node.server.heard(FromMom.Stopping.class).isEmpty());
        assertThat(node.server.heard(FromMom.Stopping.class).get(0).known()).contains(endsLater.run());
        node.server.send(new ToMom.Quit());
        assertThat(node.mom.onExit().join().exitValue()).isEqualTo(143);
        Files.createFile(node.file(endsAlone, "go"));
        TestNode.until(() -> !DaemonLock.isHeld(Home.shepherdLock(node.directory(endsAlone))));

        Hello hello = node.startMom();
        assertThat(hello.hardware().life()).isEqualTo(life);
        assertThat(hello.running()).containsExactly(endsLater.run(), isStopped.run());
        assertThat(hello.ended()).extracting(Ended::run).contains(endsAlone.run());
        node.server.send(new ToMom.Stop(isStopped.run()));
        assertThat(node.server.ended(isStopped.run()).cause()).isEqualTo(Cause.STOPPED);
        Files.createFile(node.file(node.start(endsLater), "go"));
        assertRanOnce(endsAlone);
        assertRanOnce(endsLater);
    }

    @Test
    void anUnconfirmedStopIsToldLaterAndTheJobsStandStillUntilThen() throws IOException {
        restartWithoutCgroups();
        Launches wanted = running();
        Launches givenUp = running();
        node.server.send(new ToMom.RequeueDelay(1));
        TestNode.until(() -> Files.exists(node.conf.home().requeueDeadline("n1")));
        node.mom.destroy();
        assertThat(node.mom.onExit().join().exitValue()).isEqualTo(143);
        TestNode.until(() -> isSuspended(wanted) && isSuspended(givenUp));
        TestNode.until(() -> !node.server.heard(FromMom.Stopped.class).isEmpty());
        assertThat(node.server.heard(FromMom.Stopped.class).get(0).known()).contains(wanted.run(), givenUp.run());

        Files.createFile(node.file(wanted, "go"));
        node.server.send(new ToMom.Forget(givenUp.run()));
        node.server.send(new ToMom.Quit());
        TestNode.until(() -> Stream.of(wanted, givenUp)
                .allMatch(job -> Files.exists(node.directory(job).resolve("result"))));
        node.startMom();
        assertRanOnce(wanted);
    }

    @Test
    void theJobOfADeadMomStandsStillBeforeItCanBeRequeuedAndGoesOnAtTheServersWord() throws IOException {
        restartWithoutCgroups();
        Launches job = running();
        node.server.send(new ToMom.RequeueDelay(1));
        TestNode.until(() -> Files.exists(node.conf.home().requeueDeadline("n1")));
        node.killMom();
        TestNode.until(() -> isSuspended(job));
        Files.createFile(node.file(job, "go"));
        assertThat(node.startMom().running()).contains(job.run());
        assertThat(isSuspended(job)).isTrue();
        TestNode.until(() ->
                Files.readString(node.directory(job).resolve("status")).matches("(?s).*orphaned_seconds=[1-9].*"));
        node.server.send(new ToMom.RequeueDelay(0));
        assertRanOnce(job);
        assertThat(node.server.ended(job.run()).orphanedSeconds()).isPositive();
    }

    @Test
    void theJobsOfAMomThatIsCutOffStandStillAndOnlyThoseThatTheServerWantsGoOn() throws IOException {
        Path socket = node.conf.home().serverSocket();
        Path hidden = socket.resolveSibling("hidden.sock");
        try (SilentPort standby = new SilentPort()) {
            Files.writeString(node.conf.file(), node.conf.text() + "PARTITA_FAILOVER=" + standby.url() + "\n");
            restartWithoutCgroups();
            Launches wanted = running();
            Launches paused = running();
            // Each of its many processes would write as soon as it ran again.
            Launches givenUp = node.start(node.job().script("""
                    for i in $(seq 50); do (trap 'echo again >>"$WORK/runs"' CONT TERM; sleep 600 & wait) & done
                    echo $$ >"$WORK/pid"; echo ran >>"$WORK/runs"; wait"""));
            node.awaitLine(givenUp, "runs");
            node.server.send(new ToMom.RequeueDelay(1));
            TestNode.until(() -> Files.exists(node.conf.home().requeueDeadline("n1")));
            Files.move(socket, hidden);
            node.server.hangUp();
            TestNode.until(() -> isSuspended(wanted) && isSuspended(paused) && isSuspended(givenUp));

            int hellos = node.server.heard(Hello.class).size();
            Files.move(hidden, socket);
            TestNode.until(() -> node.server.heard(Hello.class).size() > hellos);
            assertThat(isSuspended(wanted)).isTrue();
            long stale = Long.parseLong(node.awaitLine(givenUp, "pid"));
            Files.createFile(node.file(wanted, "go"));
            Files.createFile(node.file(paused, "go"));
            node.server.send(new ToMom.Forget(givenUp.run()));
            node.server.send(new ToMom.Pause(paused.run(), Pace.FROZEN));
            node.server.send(new ToMom.RequeueDelay(310));
            assertRanOnce(wanted);
            TestNode.until(() -> !TestNode.isAlive(stale));
            assertThat(node.read(givenUp, "runs")).isEqualTo("ran\n");
            assertThat(isSuspended(paused)).isTrue();
            node.server.send(new ToMom.Pause(paused.run(), Pace.RUNNING));
            assertRanOnce(paused);
        } finally {
            Files.writeString(node.conf.file(), node.conf.text());
            Files.deleteIfExists(node.conf.home().requeueDeadline("n1"));
            if (Files.exists(hidden)) {
                Files.move(hidden, socket);
            }
            restartWithoutCgroups();
        }
    }

    /** A job is then suspended by SIGSTOP, which shows in /proc. */
    private static void restartWithoutCgroups() {
        node.killMom();
        node.startMom("--ncpus", "7", "--mem", "3gb", "--cgroups", "none");
    }

    /** A shell whose child was stopped between vfork and exec stays in state D, with SIGSTOP (0x40000) pending. */
    private static boolean isSuspended(Launches job) throws IOException {
        return Files.readString(Path.of("/proc/" + node.awaitLine(job, "pid") + "/status"))
                .matches("(?s).*State:\\t(T|D.*ShdPnd:\\t0{11}[45]0{4}).*");
    }

    @Test
    void aMomKilledAmidLaunchesRunsEachJobOnce() throws IOException {
        List<Launches> jobs = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            jobs.add(node.job().script("echo ran >>\"$WORK/runs\"; exit 7"));
        }
        jobs.forEach(node::start);
        TestNode.until(() -> Files.exists(node.directory(jobs.get(5))));
        node.killMom();
        node.startMom();
        jobs.forEach(node::start);
        for (Launches job : jobs) {
            assertRanOnce(job);
            node.server.send(new ToMom.Forget(job.run()));
        }
        TestNode.until(() -> jobs.stream().map(node::directory).allMatch(Files::notExists));
    }

    @Test
    void theLauncherIsReplaced() throws IOException {
        Launches job = running();
        ProcessHandle launcher = node.mom.children().findFirst().orElseThrow();
        launcher.destroyForcibly();
        TestNode.until(() -> node.mom.children().anyMatch(child -> !child.equals(launcher)));
        Files.createFile(node.file(job, "go"));
        assertRanOnce(job);
    }

    @Test
    void aJobWhoseShepherdDiedIsKilledAndReportedAsInterrupted() throws IOException {
        Launches job = node.start(node.job().script("""
                setsid sh -c 'env -i sleep 600 & echo $$ $! >"$WORK/pids"; wait' &
                touch "$TMPDIR/x"; echo "$TMPDIR" >"$WORK/tmpdir"; sleep 600
                """));
        String pids = node.awaitLine(job, "pids");
        Path tmpdir = Path.of(node.awaitLine(job, "tmpdir"));
        node.shepherd(job).destroyForcibly();
        Ended end = node.server.ended(job.run());
        assertThat(end.cause()).isEqualTo(Cause.INTERRUPTED);
        assertThat(end.detail()).isEqualTo("its shepherd process died");
        assertThat(tmpdir).doesNotExist();
        TestNode.until(() -> Stream.of(pids.split(" ")).map(Long::valueOf).noneMatch(TestNode::isAlive));
    }

    @Test
    void anOrderFromAnEarlierBootIsNotRunAndDebrisIsCleared() throws IOException {
        Launches job = node.job().script("echo ran >>\"$WORK/runs\"");
        Launches debris = node.job();
        node.run(job);
        node.killMom();
        String order = Files.readString(node.directory(job).resolve("taken")).replace("\0boot=", "\0boot=earlier");
        Files.writeString(Files.createDirectory(node.directory(job.attempt(2))).resolve("order"), order);
        Files.createFile(Files.createDirectory(node.directory(debris)).resolve("script"));

        node.startMom();
        assertThat(node.server.ended(job.run()).detail()).isEqualTo("its node was rebooted");
        assertThat(node.read(job, "runs")).isEqualTo("ran\n");
        assertThat(node.directory(debris)).doesNotExist();
    }

    private static Launches running() throws IOException {
        Launches job = node.start(node.job().script(GATED));
        node.awaitLine(job, "runs");
        return job;
    }

    private static void assertRanOnce(Launches job) throws IOException {
        assertThat(node.server.ended(job.run()).exitStatus()).isEqualTo(7);
        assertThat(node.read(job, "runs")).isEqualTo("ran\n");
    }
}
