package org.partita.tests.chaos;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.server.os.SafeFiles;
import org.partita.server.store.postgres.Postmaster;
import org.partita.tests.fixture.RealCluster;

/**
 * Sets up the cluster under test and finds its processes. It has two partitions, each with two nodes and a scheduler.
 */
final class ChaosCluster {
    static final List<String> QUEUES = List.of("workq", "east");
    static final int CPUS = 8;
    static final Duration RECOVERY_TIMEOUT = Duration.ofMinutes(5);

    private static final List<String> SCHEDULERS = List.of("default", "east");
    private static final List<String> NODES = List.of("node1", "node2", "node3", "node4");

    enum Role {
        SERVER,
        SCHEDULER,
        MOM,
        LAUNCHER,
        AGENT,
        POSTGRES
    }

    private final RealCluster cluster;
    private final Home home;

    ChaosCluster(RealCluster cluster) {
        this.cluster = cluster;
        home = new Home(cluster.home);
    }

    void start() throws IOException {
        cluster.write("job.sh", Files.readString(Path.of("src/test/resources/chaos/job.sh")));
        cluster.sh("partita up --port 0 --nodes " + NODES.size() + " --ncpus " + CPUS);
        cluster.qmgr(
                "set server node_fail_requeue=3",
                "set node node3,node4 partition=east",
                "create queue east queue_type=execution,enabled=true,started=true,partition=east",
                "create sched east partition=east,scheduling=true");
    }

    List<ProcessHandle> daemons(Role role) {
        return switch (role) {
            case SERVER -> lockHolders(Stream.of(home.serverLock()));
            case SCHEDULER -> lockHolders(SCHEDULERS.stream().map(home::schedLock));
            case MOM -> lockHolders(NODES.stream().map(home::momLock));
            case LAUNCHER ->
                daemons(Role.MOM).stream()
                        .flatMap(ProcessHandle::children)
                        .filter(child -> readProcFile(child, "cmdline").contains(" launch "))
                        .toList();
            case AGENT -> lockHolders(Stream.of(home.agentLock()));
            case POSTGRES -> new Postmaster(home).find().stream().toList();
        };
    }

    /** Returns the processes that mention the home in their arguments or environment, but are not its daemons. */
    List<ProcessHandle> strayProcesses() {
        List<ProcessHandle> daemons =
                Stream.of(Role.values()).flatMap(role -> daemons(role).stream()).toList();
        List<ProcessHandle> postmaster = daemons(Role.POSTGRES);
        return ProcessHandle.allProcesses()
                .filter(process -> (readProcFile(process, "cmdline") + readProcFile(process, "environ"))
                        .contains(cluster.home + "/"))
                .filter(process -> !daemons.contains(process)
                        && process.parent().filter(postmaster::contains).isEmpty())
                .toList();
    }

    /** Lists what an idle cluster must not have: stray processes, runs in a mom's spool, and assigned CPUs. */
    List<String> leftovers() {
        return Stream.of(
                        strayProcesses().stream()
                                .map(process -> "process " + process.pid() + ": " + readProcFile(process, "cmdline")),
                        NODES.stream()
                                .flatMap(node -> SafeFiles.list(home.momJobs(node)).stream())
                                .map(Path::toString),
                        cluster.sh("pbsnodes -a")
                                .lines()
                                .map(String::strip)
                                .filter(line -> line.matches("resources_assigned.ncpus = [^0].*")))
                .flatMap(Function.identity())
                .toList();
    }

    private static List<ProcessHandle> lockHolders(Stream<Path> locks) {
        return locks.flatMap(lock -> DaemonLock.holderPid(lock).stream().boxed())
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .toList();
    }

    private static String readProcFile(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), file), StandardCharsets.ISO_8859_1)
                    .replace('\0', ' ');
        } catch (IOException goneOrNotOurs) {
            return "";
        }
    }
}
