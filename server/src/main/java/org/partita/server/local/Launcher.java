package org.partita.server.local;

import java.util.List;
import java.util.Optional;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;

/** Whatever starts a home's daemons: this process, or systemd. */
interface Launcher {
    /** A daemon that is meant to run. The title names its file in console_logs. */
    record Launch(String title, String role, List<String> arguments) {}

    static Launcher of(Home home) {
        return Systemd.runs(home) ? new Systemd(home) : new OwnChildren();
    }

    void start(PbsConf conf, Launch daemon);

    /** Why a daemon that this has started is gone, if one is. */
    Optional<String> failure();

    /** Stops what this has started. */
    void abandon();

    /** Has these daemons come back after a reboot, if it can. */
    default void keep(List<Launch> daemons) {}

    /** Ends the daemons of a type that it would otherwise start again. */
    default void release(Daemon.Type... types) {}
}
