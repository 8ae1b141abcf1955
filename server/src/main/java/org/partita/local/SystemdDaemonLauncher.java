package org.partita.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.server.os.CleanProcessBuilders;
import org.partita.server.os.DetachedProcess;
import org.partita.server.os.OsAccount;
import org.partita.server.os.ProgramResult;
import org.partita.server.os.SafeFiles;

/** Runs the daemons of the machine's system-wide cluster as the units in share/systemd. */
final class SystemdDaemonLauncher implements DaemonLauncher {
    private static final String TARGET = "partita.target";

    private final Home home;
    private final Map<DaemonSpec, Optional<ProcessHandle>> started = new LinkedHashMap<>();
    private final Map<Path, String> earlierArguments = new HashMap<>();

    SystemdDaemonLauncher(Home home) {
        this.home = home;
    }

    static boolean manages(Home home) {
        return SystemPbsConfLink.OF_MACHINE.pointsTo(home)
                && OsAccount.current().isRoot()
                && Files.isDirectory(Path.of("/run/systemd/system"))
                && trySystemctl(List.of("cat", TARGET)).succeeded();
    }

    @Override
    public void start(PbsConf conf, DaemonSpec daemon) {
        if (!daemon.arguments().isEmpty()) {
            // libexec/partita-service reads the arguments from this file.
            Path file = home.root().resolve("services").resolve(daemon.title());
            SafeFiles.read(file).ifPresent(text -> earlierArguments.put(file, text));
            SafeFiles.writeAtomically(file, String.join("\n", daemon.arguments()) + "\n", SafeFiles.PUBLIC_MODE);
        }
        systemctl("start", Stream.of(unitName(daemon)));
        long pid = Long.parseLong(systemctl("show", Stream.of("--property=MainPID", "--value", unitName(daemon))));
        started.put(daemon, pid == 0 ? Optional.empty() : ProcessHandle.of(pid));
    }

    @Override
    public Optional<String> startFailure() {
        return started.entrySet().stream()
                .filter(daemon ->
                        daemon.getValue().filter(ProcessHandle::isAlive).isEmpty())
                .map(Map.Entry::getKey)
                .map(daemon -> daemon.title() + " did not start: "
                        + SafeFiles.read(home.consoleLogs().resolve(daemon.title()))
                                .flatMap(DetachedProcess::lastLine)
                                .map(line -> DetachedProcess.explainExit(daemon.role(), line))
                                .orElseGet(() -> "see 'systemctl status " + unitName(daemon) + "'"))
                .findFirst();
    }

    @Override
    public void stopStarted() {
        started.keySet().forEach(daemon -> systemctl("stop", Stream.of(unitName(daemon))));
        // Restore the earlier arguments, because a unit that was already enabled will start at the next boot.
        earlierArguments.forEach((file, text) -> SafeFiles.writeAtomically(file, text, SafeFiles.PUBLIC_MODE));
    }

    /** Starting the target also starts the schedulers that an admin has enabled on this host. */
    @Override
    public void enableAtBoot(List<DaemonSpec> daemons) {
        systemctl("disable", Stream.of("--no-reload", "partita-server.service", "partita-mom@.service"));
        systemctl("enable", Stream.concat(Stream.of(TARGET), daemons.stream().map(SystemdDaemonLauncher::unitName)));
        systemctl("start", Stream.of(TARGET));
    }

    @Override
    public void stopSupervised(RunningDaemon.Role... types) {
        systemctl("stop", Stream.of(types).map(role -> "partita-" + role.label() + "*.service"));
    }

    /** The title mom-n1 has the unit partita-mom@n1. */
    private static String unitName(DaemonSpec daemon) {
        return "partita-" + daemon.title().replaceFirst("-", "@") + ".service";
    }

    private static String systemctl(String verb, Stream<String> operands) {
        ProgramResult result =
                trySystemctl(Stream.concat(Stream.of(verb), operands).toList());
        if (!result.succeeded()) {
            throw new FatalException("systemctl " + verb + " failed: " + result.summary());
        }
        return result.output().strip();
    }

    private static ProgramResult trySystemctl(List<String> words) {
        return ProgramResult.run(CleanProcessBuilders.of(
                Stream.concat(Stream.of("systemctl"), words.stream()).toList()));
    }
}
