package org.partita.local;

import java.util.List;
import java.util.Optional;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;

/** Starts a home's daemons, either directly from this process or through systemd. */
interface DaemonLauncher {
    /** A daemon that should be running. The title names its file in console_logs. */
    record DaemonSpec(String title, String role, List<String> arguments) {}

    static DaemonLauncher of(Home home) {
        return SystemdDaemonLauncher.manages(home) ? new SystemdDaemonLauncher(home) : new DirectDaemonLauncher();
    }

    void start(PbsConf conf, DaemonSpec daemon);

    /** If a daemon that this launcher started has exited, returns why. */
    Optional<String> startFailure();

    /** Stops the daemons that this launcher started. */
    void stopStarted();

    /** Makes these daemons start again after a reboot, if the launcher can do that. */
    default void enableAtBoot(List<DaemonSpec> daemons) {}

    /** Stops the daemons of these types, if the launcher would otherwise restart them. */
    default void stopSupervised(RunningDaemon.Role... types) {}
}
