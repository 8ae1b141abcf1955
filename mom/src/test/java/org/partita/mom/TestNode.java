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
final class TestNode implements BeforeAllCallback, AfterAllCallback {
    FakeServer server;
    PbsConf conf;
    Process mom;

    /** Any user may write here. */
    Path work;

    /** A command that runs the mom's. */
    List<String> wrapper = List.of();

    private Path root;
    private long lastJob;

    static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    static void until(Callable<Boolean> condition) {
        FakeServer.eventually(() -> Optional.of(condition.call()).filter(holds -> holds));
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
        work = Files.setAttribute(Files.createDirectory(root.resolve("work")), "unix:mode", 01777);
        server = new FakeServer(new Home(root));
        conf = new PbsConf(root.resolve("pbs.conf"), "srv", new Home(root), root, URI.create("http://127.0.0.1:0"));
        Files.writeString(conf.file(), conf.text());
        Files.writeString(conf.home().credentialFile(), FakeServer.CREDENTIAL);
        Path shepherd = Files.createDirectory(conf.libexec()).resolve("partita-shepherd");
        Files.copy(Path.of("target/native/partita-shepherd"), shepherd);
        Files.setAttribute(conf.libexec(), "unix:mode", 0755);
        Files.setAttribute(shepherd, "unix:mode", 0755);
        // An installation's script starts each of the daemons, of which a mom needs this one.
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
                DaemonLock.holder(lock).ifPresent(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy));
                until(() -> !DaemonLock.isHeld(lock));
            }
        }
        server.close();
        new ProcessBuilder("rm", "-rf", root.toString()).start().waitFor();
    }

    ProcessBuilder momCommand(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(wrapper);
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
        return server.helloAfter(() -> {
            try {
                mom = momCommand(arguments).start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Returns when its launcher has followed it. */
    void killMom() {
        List<ProcessHandle> launchers = mom.children().toList();
        mom.destroyForcibly().onExit().join();
        until(() -> launchers.stream().noneMatch(launcher -> isAlive(launcher.pid())));
    }

    /** A job in a plain shell, with files of its own for its output. $WORK is a directory of its own. */
    Launches job() throws IOException {
        Launches job = new Launches(++lastJob).shell("/bin/sh");
        Path directory = Files.setAttribute(Files.createDirectory(file(job, "")), "unix:mode", 0777);
        return job.variable("WORK", directory).output(file(job, "out"), file(job, "err"), "n", "n");
    }

    Path file(Launches job, String name) {
        return work.resolve(Long.toString(job.run().job())).resolve(name);
    }

    String read(Launches job, String name) throws IOException {
        return Files.readString(file(job, name));
    }

    /** Waits for a job to write a whole line to a file. */
    String awaitLine(Launches job, String name) throws IOException {
        until(() -> Files.exists(file(job, name)) && read(job, name).endsWith("\n"));
        return read(job, name).strip();
    }

    Launches start(Launches job) {
        server.send(new ToMom.Start(job.build()));
        return job;
    }

    FromMom.Ended run(Launches job) {
        return server.ended(start(job).run());
    }

    Path directory(Launches job) {
        return conf.home()
                .momJobs("n1")
                .resolve(job.run().job() + "." + job.run().attempt());
    }

    ProcessHandle shepherd(Launches job) {
        long pid = DaemonLock.holder(Home.shepherdLock(directory(job))).orElseThrow();
        return ProcessHandle.of(pid).orElseThrow();
    }
}
