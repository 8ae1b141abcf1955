package org.partita.local;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.home.PbsConf;
import org.partita.core.process.DaemonCommand;
import org.partita.server.os.DetachedProcess;
import org.partita.server.os.OsProcesses;

/** Starts daemons directly, each in a session of its own. Nothing restarts them. */
final class DirectDaemonLauncher implements DaemonLauncher {
    private final Map<DaemonSpec, DetachedProcess> started = new LinkedHashMap<>();

    @Override
    public void start(PbsConf conf, DaemonSpec daemon) {
        started.put(
                daemon,
                DetachedProcess.start(daemon.title(), DaemonCommand.java(conf, daemon.role(), daemon.arguments())));
    }

    @Override
    public Optional<String> startFailure() {
        return started.entrySet().stream()
                .filter(daemon -> !daemon.getValue().isAlive())
                .map(daemon -> daemon.getKey().title() + " did not start: "
                        + DetachedProcess.explainExit(
                                daemon.getKey().role(), daemon.getValue().exitReason()))
                .findFirst();
    }

    @Override
    public void stopStarted() {
        OsProcesses.terminate(
                started.values().stream().map(DetachedProcess::handle).toList(), ClusterShutdown.DAEMON_GRACE);
    }
}
