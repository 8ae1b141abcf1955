package org.partita.server.local;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.home.PbsConf;
import org.partita.core.wire.Launch;
import org.partita.server.process.Detached;
import org.partita.server.process.Processes;

/** Starts daemons in sessions of their own. Nothing starts them again. */
final class OwnChildren implements Launcher {
    private final Map<Launch, Detached> started = new LinkedHashMap<>();

    @Override
    public void start(PbsConf conf, Launch daemon) {
        started.put(daemon, Detached.java(conf, daemon.title(), daemon.role(), daemon.arguments()));
    }

    @Override
    public Optional<String> failure() {
        return started.entrySet().stream()
                .filter(daemon -> !daemon.getValue().isAlive())
                .map(daemon -> daemon.getKey().title() + " did not start: "
                        + Detached.explained(
                                daemon.getKey().role(), daemon.getValue().lastWords()))
                .findFirst();
    }

    @Override
    public void abandon() {
        Processes.terminate(started.values().stream().map(Detached::handle).toList(), Shutdown.DAEMON_GRACE);
    }
}
