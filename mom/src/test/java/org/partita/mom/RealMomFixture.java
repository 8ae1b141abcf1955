package org.partita.mom;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;

/** A real pbs_mom named n1, with real shepherds and a fake server, for all the tests of one class. */
final class RealMomFixture implements BeforeAllCallback, AfterAllCallback {
    FakeMomServer server;
    PbsConf conf;
    Process mom;

    /** Any user may write here. */
    Path workDirectory;

    /** A command that wraps the mom's command line. */
    List<String> commandPrefix = List.of();

    private Path root;
    private long lastJob;

    static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    static void awaitCondition(Callable<Boolean> condition) {
        FakeMomServer.eventually(() -> Optional.of(condition.call()).filter(holds -> holds));
    }

    /** A zombie counts as gone, since a container's init may never reap it. */
    static boolean isAlive(long pid) {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        root = Files.setAttribute(Files.createTempDirectory("mom's test "), "unix:mode", 0755);
        workDirectory = Files.setAttribute(Files.createDirectory(root.resolve("work")), "unix:mode", 01777);
        server = new FakeMomServer(new Home(root));
        conf = new PbsConf(root.resolve("pbs.conf"), "srv", new Home(root), root, URI.create("http://127.0.0.1:0"));
        Files.writeString(conf.file(), conf.text());
        Files.writeString(conf.home().credentialFile(), FakeMomServer.CREDENTIAL);
        Path shepherd = Files.createDirectory(conf.libexec()).resolve("partita-shepherd");
        Files.copy(Path.of("target/native/partita-shepherd"), shepherd);
        Files.setAttribute(conf.libexec(), "unix:mode", 0755);
        Files.setAttribute(shepherd, "unix:mode", 0755);
        // This replaces the installation's script for starting daemons. A mom uses it only for the stop notifier.
        Path launcher = Files.writeString(
                conf.libexec().resolve("partita-java"),
                "#!/bin/sh\nexec '%s/bin/java' -XX:TieredStopAtLevel=1 -cp '%s' %s \"$2\"\n"
                        .formatted(
                                System.getProperty("java.home"),
                                System.getProperty("java.class.path"),
                                StopNotifier.class.getName()));
        Files.setAttribute(launcher, "unix:mode", 0755);
        startMom();
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        killMom();
        try (Stream<Path> runs = Files.list(conf.home().momJobs("n1"))) {
            for (Path lock : runs.map(Home::shepherdLock).toList()) {
                DaemonLock.holderPid(lock)
                        .ifPresent(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy));
                awaitCondition(() -> !DaemonLock.isHeld(lock));
            }
        }
        server.close();
        new ProcessBuilder("rm", "-rf", root.toString()).start().waitFor();
    }

    ProcessBuilder momCommand(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(commandPrefix);
        command.addAll(List.of(java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), MomMain.class.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put(PbsConf.FILE_VARIABLE, conf.file().toString());
        return builder;
    }

    FromMom.Hello startMom() {
        return startMom("--ncpus", "7", "--mem", "3gb");
    }

    FromMom.Hello startMom(String... options) {
        String[] arguments =
                Stream.concat(Stream.of("--name", "n1"), Stream.of(options)).toArray(String[]::new);
        return server.awaitHelloAfter(() -> {
            try {
                mom = momCommand(arguments).start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Kills the mom, and waits until its launcher has exited too. */
    void killMom() {
        List<ProcessHandle> launchers = mom.children().toList();
        mom.destroyForcibly().onExit().join();
        awaitCondition(() -> launchers.stream().noneMatch(launcher -> isAlive(launcher.pid())));
    }

    /**
     * Returns a job that runs in a plain shell and has its own output files. $WORK is a directory for this job alone.
     */
    LaunchBuilder job() throws IOException {
        LaunchBuilder job = new LaunchBuilder(++lastJob).shell("/bin/sh");
        Path directory = Files.setAttribute(Files.createDirectory(file(job, "")), "unix:mode", 0777);
        return job.variable("WORK", directory).outputSpec(file(job, "out"), file(job, "err"), "n", "n");
    }

    Path file(LaunchBuilder job, String name) {
        return workDirectory.resolve(Long.toString(job.run().job())).resolve(name);
    }

    String read(LaunchBuilder job, String name) throws IOException {
        return Files.readString(file(job, name));
    }

    /** Waits for a job to write a whole line to a file. */
    String awaitLine(LaunchBuilder job, String name) throws IOException {
        awaitCondition(() -> Files.exists(file(job, name)) && read(job, name).endsWith("\n"));
        return read(job, name).strip();
    }

    LaunchBuilder start(LaunchBuilder job) {
        server.send(new ToMom.Start(job.build()));
        return job;
    }

    FromMom.Ended run(LaunchBuilder job) {
        return server.awaitEnd(start(job).run());
    }

    Path runDirectory(LaunchBuilder job) {
        return conf.home()
                .momJobs("n1")
                .resolve(job.run().job() + "." + job.run().attempt());
    }

    ProcessHandle shepherd(LaunchBuilder job) {
        long pid = DaemonLock.holderPid(Home.shepherdLock(runDirectory(job))).orElseThrow();
        return ProcessHandle.of(pid).orElseThrow();
    }
}
