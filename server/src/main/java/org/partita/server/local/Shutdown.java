package org.partita.server.local;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.home.Home;
import org.partita.server.postgres.Postmaster;
import org.partita.server.process.Processes;
import org.partita.server.process.Wait;

/** Stops a cluster's processes, and returns when they are gone. */
final class Shutdown {
    static final Duration DAEMON_GRACE = Duration.ofSeconds(5);

    /** Longer than the ten seconds that a job usually has between SIGTERM and SIGKILL. */
    private static final Duration JOB_GRACE = Duration.ofSeconds(15);

    private final Home home;
    private final Census census;

    Shutdown(Home home) {
        this.home = home;
        this.census = new Census(home);
    }

    /** Returns how many jobs it interrupted. */
    long everything() {
        // A mom must not tell the server that its jobs run on.
        try {
            Files.write(home.endingJobs(), new byte[0]);
        } catch (IOException e) {
            // The host has no moms, or a full disk. Then its jobs are requeued only when it is back.
        }
        Launcher launcher = Launcher.of(home);
        launcher.release(Daemon.Type.SERVER);
        Processes.terminate(census.processes(Daemon.Type.SERVER), DAEMON_GRACE);
        // What the moms started, such as a shepherd that has yet to take its lock, is known only while they live.
        List<ProcessHandle> offspring = descendants(census.processes(Daemon.Type.MOM));
        launcher.release(Daemon.Type.SCHED, Daemon.Type.AGENT, Daemon.Type.MOM);
        Processes.terminate(
                Stream.of(Daemon.Type.SCHED, Daemon.Type.AGENT, Daemon.Type.MOM)
                        .flatMap(type -> census.processes(type).stream())
                        .toList(),
                DAEMON_GRACE);
        long jobs = census.runningJobs();
        interruptJobs();
        Processes.terminate(offspring, DAEMON_GRACE);
        new Postmaster(home).stop();
        return jobs;
    }

    /** Stops the daemons that are not among the given ones, and leaves jobs alone. */
    void allBut(Collection<ProcessHandle> spared) {
        for (Daemon.Type type : Daemon.Type.values()) {
            List<ProcessHandle> others = new ArrayList<>(census.processes(type));
            others.removeAll(spared);
            if (type != Daemon.Type.POSTGRES) {
                Processes.terminate(others, DAEMON_GRACE);
            } else if (!others.isEmpty()) {
                new Postmaster(home).stop();
            }
        }
    }

    private void interruptJobs() {
        List<ProcessHandle> shepherds = census.shepherds();
        if (shepherds.isEmpty()) {
            return;
        }
        shepherds.forEach(ProcessHandle::destroy);
        Wait.until(JOB_GRACE, () -> shepherds.stream().allMatch(Processes::isGone));
        // A shepherd that has not finished by now would leave its job behind.
        Processes.killAfter(Duration.ZERO, descendants(shepherds));
        Processes.killAfter(DAEMON_GRACE, shepherds);
        interruptJobs();
    }

    private static List<ProcessHandle> descendants(List<ProcessHandle> parents) {
        return parents.stream().flatMap(ProcessHandle::descendants).toList();
    }
}
