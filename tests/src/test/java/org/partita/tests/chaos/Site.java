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
import org.partita.server.postgres.Postmaster;
import org.partita.server.process.Disk;
import org.partita.tests.fixture.Cluster;

/** The cluster under test: two partitions of two nodes, each with a scheduler, and a way to its processes. */
final class Site {
    static final List<String> QUEUES = List.of("workq", "east");
    static final int CPUS = 8;
    static final Duration RECOVERY = Duration.ofMinutes(5);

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

    private final Cluster cluster;
    private final Home home;

    Site(Cluster cluster) {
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
            case SERVER -> holders(Stream.of(home.serverLock()));
            case SCHEDULER -> holders(SCHEDULERS.stream().map(home::schedLock));
            case MOM -> holders(NODES.stream().map(home::momLock));
            case LAUNCHER ->
                daemons(Role.MOM).stream()
                        .flatMap(ProcessHandle::children)
                        .filter(child -> read(child, "cmdline").contains(" launch "))
                        .toList();
            case AGENT -> holders(Stream.of(home.agentLock()));
            case POSTGRES -> new Postmaster(home).find().stream().toList();
        };
    }

    /** The processes that name the home, in their arguments or environment, and are not its daemons. */
    List<ProcessHandle> strays() {
        List<ProcessHandle> daemons =
                Stream.of(Role.values()).flatMap(role -> daemons(role).stream()).toList();
        List<ProcessHandle> postmaster = daemons(Role.POSTGRES);
        return ProcessHandle.allProcesses()
                .filter(process -> (read(process, "cmdline") + read(process, "environ")).contains(cluster.home + "/"))
                .filter(process -> !daemons.contains(process)
                        && process.parent().filter(postmaster::contains).isEmpty())
                .toList();
    }

    /** What an idle cluster must not have: stray processes, runs in a spool, and CPUs that count as taken. */
    List<String> leftovers() {
        return Stream.of(
                        strays().stream().map(process -> "process " + process.pid() + ": " + read(process, "cmdline")),
                        NODES.stream()
                                .flatMap(node -> Disk.list(home.momJobs(node)).stream())
                                .map(Path::toString),
                        cluster.sh("pbsnodes -a")
                                .lines()
                                .map(String::strip)
                                .filter(line -> line.matches("resources_assigned.ncpus = [^0].*")))
                .flatMap(Function.identity())
                .toList();
    }

    private static List<ProcessHandle> holders(Stream<Path> locks) {
        return locks.flatMap(lock -> DaemonLock.holder(lock).stream().boxed())
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .toList();
    }

    private static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), file), StandardCharsets.ISO_8859_1)
                    .replace('\0', ' ');
        } catch (IOException goneOrNotOurs) {
            return "";
        }
    }
}
