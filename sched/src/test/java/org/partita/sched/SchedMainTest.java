package org.partita.sched;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.cluster.Sched;
import org.partita.core.fixture.FakeLinkServer;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

/** Runs real pbs_sched processes, with the test acting as the server. */
class SchedMainTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Stands in for an installation's launcher. A JVM cannot catch a SIGHUP that it inherits as ignored. */
    private static final String LAUNCHER = """
            #!/bin/sh
            shift
            exec env --default-signal=HUP "$JAVA" -XX:TieredStopAtLevel=1 org.partita.sched.SchedMain "$@"
            """;

    private record Exit(int status, String output) {}

    private final FakeLinkServer<FromSched, ToSched> server =
            new FakeLinkServer<FromSched, ToSched>(FromSched.class).ignoring(FromSched.PassCompleted.class);
    private final MutableClusterState state =
            ModelFixtures.cluster(ModelFixtures.node("a").build());
    private final List<Process> processes = new ArrayList<>();
    private List<FromSched.Setting> files = List.of();
    private PbsConf conf;
    private Home home;

    @BeforeEach
    void install(@TempDir Path root) throws IOException {
        home = new Home(root);
        conf = new PbsConf(home.confFile(), "srv", home, root, URI.create("http://127.0.0.1:0"));
        Files.writeString(conf.file(), conf.text());
        server.listen(home);
        Files.createDirectories(conf.libexec());
        Files.setPosixFilePermissions(
                Files.writeString(launcher(), LAUNCHER), PosixFilePermissions.fromString("rwx------"));
    }

    @AfterEach
    void stop() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        Path lock = home.schedLock(Sched.DEFAULT);
        DaemonLock.holderPid(lock).ifPresent(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
        await().atMost(PATIENCE).until(() -> !DaemonLock.isHeld(lock));
        server.close();
    }

    @Test
    void itOutlivesASecondCopyASighupAndALostLinkAndEndsWhenDismissed() throws Exception {
        Process first = pbsSched("-N");
        welcome();
        assertThat(server.awaitMessage()).isInstanceOf(FromSched.Plan.class);
        assertThat(DaemonLock.holderPid(home.root().resolve("sched_priv/sched.lock")))
                .hasValue(first.pid());

        assertThat(exitOf(pbsSched("-N")))
                .isEqualTo(new Exit(
                        1, "pbs_sched: scheduler default is already running as process " + first.pid() + "\n"));

        Files.writeString(home.root().resolve("sched_priv/sched_config"), "fair_share: t ALL");
        files = List.of(new FromSched.Setting("fair_share", "True", "sched_config line 1"));
        assertThat(new ProcessBuilder("sh", "-c", "kill -HUP " + first.pid())
                        .start()
                        .waitFor())
                .isZero();
        assertThat(((FromSched.PolicyUpload) server.awaitMessage()).withOrigin(""))
                .isEqualTo(new FromSched.PolicyUpload(files, List.of(), null));
        assertThat(log()).contains("SIGHUP");

        server.disconnect();
        assertItProposesAJob();

        server.send(new ToSched.Dismissed("scheduler default was deleted"));
        assertThat(exitOf(first))
                .isEqualTo(new Exit(1, "Scheduler default is connected\npbs_sched: scheduler default was deleted\n"));
    }

    @Test
    void withoutDashNTheCommandReturnsAndTheSchedulerGoesOn() throws Exception {
        Process command = pbsSched();
        welcome();
        assertThat(exitOf(command)).isEqualTo(new Exit(0, ""));
        assertThat(server.awaitMessage()).isInstanceOf(FromSched.Plan.class);

        server.disconnect();
        assertItProposesAJob();
    }

    @Test
    void theCommandPassesOnWhyTheSchedulerCouldNotStart() throws Exception {
        Process command = pbsSched("-I", "nosuch");
        assertHello(server.awaitMessage(), "nosuch");

        server.send(new ToSched.Dismissed("scheduler nosuch does not exist"));
        server.disconnect();

        assertThat(exitOf(command)).isEqualTo(new Exit(1, "pbs_sched: scheduler nosuch does not exist\n"));
    }

    @Test
    void badArgumentsGetOneLine() throws Exception {
        assertThat(exitOf(pbsSched("-Z")))
                .isEqualTo(new Exit(2, "pbs_sched: Unknown option: '-Z'; see pbs_sched --help\n"));
        assertThat(exitOf(pbsSched("-I", "a/b")))
                .isEqualTo(
                        new Exit(1, "pbs_sched: -I takes the name of a scheduler; qmgr -c 'list sched' shows them\n"));
    }

    @Test
    void itWaitsForItsFirstContactOnlyAsLongAsItIsTold() throws Exception {
        Files.delete(home.serverSocket());
        assertThat(exitOf(pbsSched("--wait", "0")).output()).startsWith("pbs_sched: cannot connect to server srv at ");
    }

    private void assertItProposesAJob() throws InterruptedException {
        state.apply(new Change.PutJob(ModelFixtures.job(state, 7, "workq", "")));
        welcome();
        assertThat(server.awaitMessage())
                .isEqualTo(new FromSched.Proposal(1, List.of(new FromSched.Start(7, List.of("a")))));
    }

    private void welcome() throws InterruptedException {
        assertHello(server.awaitMessage(), Sched.DEFAULT);
        server.send(new ToSched.Snapshot(true, true, state.asChanges().toList()));
        assertThat(((FromSched.PolicyUpload) server.awaitMessage()).withOrigin(""))
                .isEqualTo(new FromSched.PolicyUpload(files, List.of(), null));
        server.send(new ToSched.PolicyImported(List.of(), List.of(), null));
    }

    private Process pbsSched(String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(launcher().toString(), "sched").redirectErrorStream(true);
        builder.command().addAll(List.of(arguments));
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH",
                        System.getenv("PATH"),
                        "JAVA",
                        System.getProperty("java.home") + "/bin/java",
                        "CLASSPATH",
                        System.getProperty("java.class.path"),
                        PbsConf.FILE_VARIABLE,
                        conf.file().toString()));
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    private Path launcher() {
        return conf.libexec().resolve("partita-java");
    }

    private String log() throws IOException {
        try (Stream<Path> days = Files.list(home.root().resolve("sched_logs"))) {
            return Files.readString(days.max(Comparator.naturalOrder()).orElseThrow());
        }
    }

    /** Newer JVMs warn about libraries that the real launcher explicitly allows. */
    private static Exit exitOf(Process process) throws IOException, InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("the process ends")
                .isTrue();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Exit(process.exitValue(), output.replaceAll("(?m)^(WARNING: .*)?\n", ""));
    }

    private static void assertHello(FromSched message, String sched) {
        assertThat(message).isInstanceOfSatisfying(FromSched.Hello.class, hello -> {
            assertThat(hello.sched()).isEqualTo(sched);
            assertThat(hello.heapBytes()).isPositive();
        });
    }
}
