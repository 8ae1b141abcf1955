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
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Hello;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.ToMom;

/** Killing the mom, its launcher or a shepherd runs no job twice and loses no exit status. */
class MomCrashRecoveryTest {
    private static final String GATED =
            "echo $$ >\"$WORK/pid\"; echo ran >>\"$WORK/runs\"; until [ -e \"$WORK/go\" ]; do sleep 0.02; done; exit 7";

    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    @Test
    void aNewMomTakesOverFromOneThatWasStopped() throws IOException {
        LaunchBuilder endsAlone = running();
        LaunchBuilder endsLater = running();
        LaunchBuilder isStopped = running();
        String life =
                node.server.awaitHelloAfter(node.server::disconnect).hardware().life();
        node.mom.destroy();
        RealMomFixture.awaitCondition(
                () -> !node.server.received(FromMom.Stopping.class).isEmpty());
        assertThat(node.server.received(FromMom.Stopping.class).get(0).known()).contains(endsLater.run());
        node.server.send(new ToMom.Quit());
        assertThat(node.mom.onExit().join().exitValue()).isEqualTo(143);
        Files.createFile(node.file(endsAlone, "go"));
        RealMomFixture.awaitCondition(() -> !DaemonLock.isHeld(Home.shepherdLock(node.runDirectory(endsAlone))));

        Hello hello = node.startMom();
        assertThat(hello.hardware().life()).isEqualTo(life);
        assertThat(hello.running()).containsExactly(endsLater.run(), isStopped.run());
        assertThat(hello.ended()).extracting(Ended::run).contains(endsAlone.run());
        node.server.send(new ToMom.Stop(isStopped.run()));
        assertThat(node.server.awaitEnd(isStopped.run()).cause()).isEqualTo(EndCause.STOPPED);
        Files.createFile(node.file(node.start(endsLater), "go"));
        assertRanOnce(endsAlone);
        assertRanOnce(endsLater);
    }

    @Test
    void anUnconfirmedStopIsToldLaterAndTheJobsStandStillUntilThen() throws IOException {
        restartWithoutCgroups();
        LaunchBuilder wanted = running();
        LaunchBuilder givenUp = running();
        node.server.send(new ToMom.RequeueDelay(1));
        RealMomFixture.awaitCondition(() -> Files.exists(node.conf.home().requeueDeadlineFile("n1")));
        node.mom.destroy();
        assertThat(node.mom.onExit().join().exitValue()).isEqualTo(143);
        RealMomFixture.awaitCondition(() -> isSuspended(wanted) && isSuspended(givenUp));
        RealMomFixture.awaitCondition(
                () -> !node.server.received(FromMom.Stopped.class).isEmpty());
        assertThat(node.server.received(FromMom.Stopped.class).get(0).known()).contains(wanted.run(), givenUp.run());

        Files.createFile(node.file(wanted, "go"));
        node.server.send(new ToMom.Forget(givenUp.run()));
        node.server.send(new ToMom.Quit());
        RealMomFixture.awaitCondition(() -> Stream.of(wanted, givenUp)
                .allMatch(job -> Files.exists(node.runDirectory(job).resolve("result"))));
        node.startMom();
        assertRanOnce(wanted);
    }

    @Test
    void theJobOfADeadMomStandsStillBeforeItCanBeRequeuedAndGoesOnAtTheServersWord() throws IOException {
        restartWithoutCgroups();
        LaunchBuilder job = running();
        node.server.send(new ToMom.RequeueDelay(1));
        RealMomFixture.awaitCondition(() -> Files.exists(node.conf.home().requeueDeadlineFile("n1")));
        node.killMom();
        RealMomFixture.awaitCondition(() -> isSuspended(job));
        Files.createFile(node.file(job, "go"));
        assertThat(node.startMom().running()).contains(job.run());
        assertThat(isSuspended(job)).isTrue();
        RealMomFixture.awaitCondition(() ->
                Files.readString(node.runDirectory(job).resolve("status")).matches("(?s).*orphaned_seconds=[1-9].*"));
        node.server.send(new ToMom.RequeueDelay(0));
        assertRanOnce(job);
        assertThat(node.server.awaitEnd(job.run()).orphanedSeconds()).isPositive();
    }

    @Test
    void theJobsOfAMomThatIsCutOffStandStillAndOnlyThoseThatTheServerWantsGoOn() throws IOException {
        Path socket = node.conf.home().serverSocket();
        Path hidden = socket.resolveSibling("hidden.sock");
        try (SilentPort standby = new SilentPort()) {
            Files.writeString(node.conf.file(), node.conf.text() + "PARTITA_FAILOVER=" + standby.url() + "\n");
            restartWithoutCgroups();
            LaunchBuilder wanted = running();
            LaunchBuilder paused = running();
            // Each of its many processes would write as soon as it ran again.
            LaunchBuilder givenUp = node.start(node.job().script("""
                    for i in $(seq 50); do (trap 'echo again >>"$WORK/runs"' CONT TERM; sleep 600 & wait) & done
                    echo $$ >"$WORK/pid"; echo ran >>"$WORK/runs"; wait"""));
            node.awaitLine(givenUp, "runs");
            node.server.send(new ToMom.RequeueDelay(1));
            RealMomFixture.awaitCondition(() -> Files.exists(node.conf.home().requeueDeadlineFile("n1")));
            Files.move(socket, hidden);
            node.server.disconnect();
            RealMomFixture.awaitCondition(() -> isSuspended(wanted) && isSuspended(paused) && isSuspended(givenUp));

            int hellos = node.server.received(Hello.class).size();
            Files.move(hidden, socket);
            RealMomFixture.awaitCondition(
                    () -> node.server.received(Hello.class).size() > hellos);
            assertThat(isSuspended(wanted)).isTrue();
            long stale = Long.parseLong(node.awaitLine(givenUp, "pid"));
            Files.createFile(node.file(wanted, "go"));
            Files.createFile(node.file(paused, "go"));
            node.server.send(new ToMom.Forget(givenUp.run()));
            node.server.send(new ToMom.SetRunMode(paused.run(), RunMode.FROZEN));
            node.server.send(new ToMom.RequeueDelay(310));
            assertRanOnce(wanted);
            RealMomFixture.awaitCondition(() -> !RealMomFixture.isAlive(stale));
            assertThat(node.read(givenUp, "runs")).isEqualTo("ran\n");
            assertThat(isSuspended(paused)).isTrue();
            node.server.send(new ToMom.SetRunMode(paused.run(), RunMode.RUNNING));
            assertRanOnce(paused);
        } finally {
            Files.writeString(node.conf.file(), node.conf.text());
            Files.deleteIfExists(node.conf.home().requeueDeadlineFile("n1"));
            if (Files.exists(hidden)) {
                Files.move(hidden, socket);
            }
            restartWithoutCgroups();
        }
    }

    /** Without cgroups a job is suspended by SIGSTOP, which is visible in /proc. */
    private static void restartWithoutCgroups() {
        node.killMom();
        node.startMom("--ncpus", "7", "--mem", "3gb", "--cgroups", "none");
    }

    /** A shell whose child was stopped between vfork and exec stays in state D, with SIGSTOP (0x40000) pending. */
    private static boolean isSuspended(LaunchBuilder job) throws IOException {
        return Files.readString(Path.of("/proc/" + node.awaitLine(job, "pid") + "/status"))
                .matches("(?s).*State:\\t(T|D.*ShdPnd:\\t0{11}[45]0{4}).*");
    }

    @Test
    void aMomKilledAmidLaunchesRunsEachJobOnce() throws IOException {
        List<LaunchBuilder> jobs = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            jobs.add(node.job().script("echo ran >>\"$WORK/runs\"; exit 7"));
        }
        jobs.forEach(node::start);
        RealMomFixture.awaitCondition(() -> Files.exists(node.runDirectory(jobs.get(5))));
        node.killMom();
        node.startMom();
        jobs.forEach(node::start);
        for (LaunchBuilder job : jobs) {
            assertRanOnce(job);
            node.server.send(new ToMom.Forget(job.run()));
        }
        RealMomFixture.awaitCondition(
                () -> jobs.stream().map(node::runDirectory).allMatch(Files::notExists));
    }

    @Test
    void theLauncherIsReplaced() throws IOException {
        LaunchBuilder job = running();
        ProcessHandle launcher = node.mom.children().findFirst().orElseThrow();
        launcher.destroyForcibly();
        RealMomFixture.awaitCondition(() -> node.mom.children().anyMatch(child -> !child.equals(launcher)));
        Files.createFile(node.file(job, "go"));
        assertRanOnce(job);
    }

    @Test
    void aJobWhoseShepherdDiedIsKilledAndReportedAsInterrupted() throws IOException {
        LaunchBuilder job = node.start(node.job().script("""
                setsid sh -c 'env -i sleep 600 & echo $$ $! >"$WORK/pids"; wait' &
                touch "$TMPDIR/x"; echo "$TMPDIR" >"$WORK/tmpdir"; sleep 600
                """));
        String pids = node.awaitLine(job, "pids");
        Path tmpdir = Path.of(node.awaitLine(job, "tmpdir"));
        node.shepherd(job).destroyForcibly();
        Ended end = node.server.awaitEnd(job.run());
        assertThat(end.cause()).isEqualTo(EndCause.INTERRUPTED);
        assertThat(end.detail()).isEqualTo("its shepherd process died");
        assertThat(tmpdir).doesNotExist();
        RealMomFixture.awaitCondition(
                () -> Stream.of(pids.split(" ")).map(Long::valueOf).noneMatch(RealMomFixture::isAlive));
    }

    @Test
    void anOrderFromAnEarlierBootIsNotRunAndDebrisIsCleared() throws IOException {
        LaunchBuilder job = node.job().script("echo ran >>\"$WORK/runs\"");
        LaunchBuilder debris = node.job();
        node.run(job);
        node.killMom();
        String order = Files.readString(node.runDirectory(job).resolve("taken")).replace("\0boot=", "\0boot=earlier");
        Files.writeString(
                Files.createDirectory(node.runDirectory(job.attempt(2))).resolve("order"), order);
        Files.createFile(Files.createDirectory(node.runDirectory(debris)).resolve("script"));

        node.startMom();
        assertThat(node.server.awaitEnd(job.run()).detail()).isEqualTo("its node was rebooted");
        assertThat(node.read(job, "runs")).isEqualTo("ran\n");
        assertThat(node.runDirectory(debris)).doesNotExist();
    }

    private static LaunchBuilder running() throws IOException {
        LaunchBuilder job = node.start(node.job().script(GATED));
        node.awaitLine(job, "runs");
        return job;
    }

    private static void assertRanOnce(LaunchBuilder job) throws IOException {
        assertThat(node.server.awaitEnd(job.run()).exitStatus()).isEqualTo(7);
        assertThat(node.read(job, "runs")).isEqualTo("ran\n");
    }
}
