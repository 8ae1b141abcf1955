package org.partita.server.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.server.postgres.Postmaster;
import org.partita.server.process.Account;
import org.partita.server.process.Disk;
import org.partita.server.process.Processes;

/** Finds out what runs for a home, without asking the server. */
final class Census {
    private static final String LOCK_SUFFIX = ".lock";

    private final Home home;

    Census(Home home) {
        this.home = home;
    }

    /** Any user may ask this. */
    List<Daemon> daemons() {
        return Stream.of(
                        holder(Daemon.Type.SERVER, home.hostName(), home.serverLock()),
                        Disk.list(home.schedLocks()).stream().flatMap(Census::scheduler),
                        holder(Daemon.Type.AGENT, home.hostName(), home.agentLock()),
                        nodes().flatMap(node -> holder(Daemon.Type.MOM, node, home.momLock(node))),
                        new Postmaster(home)
                                .find().stream().map(process -> new Daemon(Daemon.Type.POSTGRES, "datastore", process)))
                .flatMap(Function.identity())
                .toList();
    }

    /** The processes of one type, with those that are still starting and so hold no lock yet. */
    List<ProcessHandle> processes(Daemon.Type type) {
        List<String> marks = List.of("-Dpartita.exec=" + Installation.copyIn(home), "-Dpartita.role=" + type.word());
        return Stream.concat(
                        daemons().stream()
                                .filter(daemon -> daemon.type() == type)
                                .map(Daemon::process),
                        Processes.matching(Account.owning(home.root()), arguments -> arguments.containsAll(marks))
                                .stream())
                .distinct()
                .toList();
    }

    List<ProcessHandle> shepherds() {
        return runs().flatMap(run -> holder(Home.shepherdLock(run))).toList();
    }

    /** A job has a directory of the same name on each of its moms. */
    long runningJobs() {
        return runs().filter(run -> DaemonLock.isHeld(Home.shepherdLock(run)))
                .map(Path::getFileName)
                .distinct()
                .count();
    }

    private Stream<Path> runs() {
        return nodes().flatMap(node -> Disk.list(home.momJobs(node)).stream()).filter(Files::isDirectory);
    }

    private Stream<String> nodes() {
        return Disk.list(home.moms()).stream()
                .filter(Files::isDirectory)
                .map(directory -> directory.getFileName().toString());
    }

    private static Stream<Daemon> scheduler(Path lock) {
        String file = lock.getFileName().toString();
        return file.endsWith(LOCK_SUFFIX)
                ? holder(Daemon.Type.SCHED, file.substring(0, file.length() - LOCK_SUFFIX.length()), lock)
                : Stream.empty();
    }

    private static Stream<Daemon> holder(Daemon.Type type, String name, Path lock) {
        return holder(lock).map(process -> new Daemon(type, name, process));
    }

    private static Stream<ProcessHandle> holder(Path lock) {
        return DaemonLock.holder(lock).stream().boxed().flatMap(pid -> ProcessHandle.of(pid).stream());
    }
}
