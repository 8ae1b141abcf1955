package org.partita.server.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.wire.Launch;
import org.partita.server.process.Account;
import org.partita.server.process.Detached;
import org.partita.server.process.Disk;
import org.partita.server.process.Finished;
import org.partita.server.process.Programs;

/** Runs the daemons of the machine's own cluster as the units in share/systemd. */
final class Systemd implements Launcher {
    private static final String TARGET = "partita.target";

    private final Home home;
    private final Map<Launch, Optional<ProcessHandle>> started = new LinkedHashMap<>();
    private final Map<Path, String> earlierArguments = new HashMap<>();

    Systemd(Home home) {
        this.home = home;
    }

    static boolean runs(Home home) {
        return SystemConf.OF_MACHINE.leadsTo(home)
                && Account.current().isRoot()
                && Files.isDirectory(Path.of("/run/systemd/system"))
                && attempt(List.of("cat", TARGET)).succeeded();
    }

    @Override
    public void start(PbsConf conf, Launch daemon) {
        if (!daemon.arguments().isEmpty()) {
            // libexec/partita-service reads them.
            Path file = home.root().resolve("services").resolve(daemon.title());
            Disk.read(file).ifPresent(text -> earlierArguments.put(file, text));
            Disk.replace(file, String.join("\n", daemon.arguments()) + "\n", Disk.PUBLIC);
        }
        systemctl("start", Stream.of(unit(daemon)));
        long pid = Long.parseLong(systemctl("show", Stream.of("--property=MainPID", "--value", unit(daemon))));
        started.put(daemon, pid == 0 ? Optional.empty() : ProcessHandle.of(pid));
    }

    @Override
    public Optional<String> failure() {
        return started.entrySet().stream()
                .filter(daemon ->
                        daemon.getValue().filter(ProcessHandle::isAlive).isEmpty())
                .map(Map.Entry::getKey)
                .map(daemon -> daemon.title() + " did not start: "
                        + Disk.read(home.consoleLogs().resolve(daemon.title()))
                                .flatMap(Detached::lastLine)
                                .map(line -> Detached.explained(daemon.role(), line))
                                .orElseGet(() -> "see 'systemctl status " + unit(daemon) + "'"))
                .findFirst();
    }

    @Override
    public void abandon() {
        started.keySet().forEach(daemon -> systemctl("stop", Stream.of(unit(daemon))));
        // A unit that was enabled before will start at the next boot.
        earlierArguments.forEach((file, text) -> Disk.replace(file, text, Disk.PUBLIC));
    }

    /** Starting the target also starts the schedulers that an admin has enabled on this host. */
    @Override
    public void keep(List<Launch> daemons) {
        systemctl("disable", Stream.of("--no-reload", "partita-server.service", "partita-mom@.service"));
        systemctl("enable", Stream.concat(Stream.of(TARGET), daemons.stream().map(Systemd::unit)));
        systemctl("start", Stream.of(TARGET));
    }

    @Override
    public void release(Daemon.Type... types) {
        systemctl("stop", Stream.of(types).map(type -> "partita-" + type.word() + "*.service"));
    }

    /** The title mom-n1 has the unit partita-mom@n1. */
    private static String unit(Launch daemon) {
        return "partita-" + daemon.title().replaceFirst("-", "@") + ".service";
    }

    private static String systemctl(String verb, Stream<String> operands) {
        Finished result = attempt(Stream.concat(Stream.of(verb), operands).toList());
        if (!result.succeeded()) {
            throw new Fatal("systemctl " + verb + " failed: " + result.summary());
        }
        return result.output().strip();
    }

    private static Finished attempt(List<String> words) {
        return Finished.run(Programs.clean(
                Stream.concat(Stream.of("systemctl"), words.stream()).toList()));
    }
}
