package org.partita.local;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.home.Home;
import org.partita.server.os.OsProcesses;
import org.partita.server.os.Polling;
import org.partita.server.store.postgres.Postmaster;

/** Stops a cluster's processes, and returns when they are gone. */
final class ClusterShutdown {
    static final Duration DAEMON_GRACE = Duration.ofSeconds(5);

    /** Longer than the ten seconds that a job usually has between SIGTERM and SIGKILL. */
    private static final Duration JOB_GRACE = Duration.ofSeconds(15);

    private final Home home;
    private final HomeProcesses processes;

    ClusterShutdown(Home home) {
        this.home = home;
        this.processes = new HomeProcesses(home);
    }

    /** Stops all daemons and jobs, and returns how many jobs it interrupted. */
    long stopAll() {
        // This marker stops a mom from telling the server that its jobs keep running.
        try {
            Files.write(home.endingJobsMarker(), new byte[0]);
        } catch (IOException e) {
            // The host has no moms, or its disk is full. In that case its jobs are requeued only when it comes back.
        }
        DaemonLauncher launcher = DaemonLauncher.of(home);
        launcher.stopSupervised(RunningDaemon.Role.SERVER);
        OsProcesses.terminate(processes.processes(RunningDaemon.Role.SERVER), DAEMON_GRACE);
        // The moms' descendants, such as a shepherd that has not taken its lock yet, can be found only while the moms
        // are alive.
        List<ProcessHandle> offspring = descendants(processes.processes(RunningDaemon.Role.MOM));
        launcher.stopSupervised(RunningDaemon.Role.SCHED, RunningDaemon.Role.AGENT, RunningDaemon.Role.MOM);
        OsProcesses.terminate(
                Stream.of(RunningDaemon.Role.SCHED, RunningDaemon.Role.AGENT, RunningDaemon.Role.MOM)
                        .flatMap(role -> processes.processes(role).stream())
                        .toList(),
                DAEMON_GRACE);
        long jobs = processes.countRunningJobs();
        interruptJobs();
        OsProcesses.terminate(offspring, DAEMON_GRACE);
        new Postmaster(home).stop();
        return jobs;
    }

    /** Stops the daemons that are not among the given ones, and leaves jobs alone. */
    void stopDaemonsExcept(Collection<ProcessHandle> spared) {
        for (RunningDaemon.Role role : RunningDaemon.Role.values()) {
            List<ProcessHandle> others = new ArrayList<>(processes.processes(role));
            others.removeAll(spared);
            if (role != RunningDaemon.Role.POSTGRES) {
                OsProcesses.terminate(others, DAEMON_GRACE);
            } else if (!others.isEmpty()) {
                new Postmaster(home).stop();
            }
        }
    }

    private void interruptJobs() {
        List<ProcessHandle> shepherds = processes.shepherds();
        if (shepherds.isEmpty()) {
            return;
        }
        shepherds.forEach(ProcessHandle::destroy);
        Polling.until(JOB_GRACE, () -> shepherds.stream().allMatch(OsProcesses::isGone));
        // A shepherd that has not finished by now would leave its job's processes behind, so those are killed first.
        OsProcesses.killAfter(Duration.ZERO, descendants(shepherds));
        OsProcesses.killAfter(DAEMON_GRACE, shepherds);
        interruptJobs();
    }

    private static List<ProcessHandle> descendants(List<ProcessHandle> parents) {
        return parents.stream().flatMap(ProcessHandle::descendants).toList();
    }
}
