package org.partita.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.server.os.OsAccount;
import org.partita.server.os.OsProcesses;
import org.partita.server.os.SafeFiles;
import org.partita.server.store.postgres.Postmaster;

/** Finds the running processes of a home, without asking the server. */
record HomeProcesses(Home home) {
    private static final String LOCK_SUFFIX = ".lock";

    /** Lists the running daemons. This works for any user. */
    List<RunningDaemon> daemons() {
        return Stream.of(
                        lockHolder(RunningDaemon.Role.SERVER, home.hostName(), home.serverLock()),
                        SafeFiles.list(home.schedLocks()).stream().flatMap(HomeProcesses::scheduler),
                        lockHolder(RunningDaemon.Role.AGENT, home.hostName(), home.agentLock()),
                        nodeNames().flatMap(node -> lockHolder(RunningDaemon.Role.MOM, node, home.momLock(node))),
                        new Postmaster(home)
                                .find().stream()
                                        .map(process ->
                                                new RunningDaemon(RunningDaemon.Role.POSTGRES, "datastore", process)))
                .flatMap(Function.identity())
                .toList();
    }

    /** Returns the processes of one type, including those that are still starting and hold no lock yet. */
    List<ProcessHandle> processes(RunningDaemon.Role role) {
        List<String> marks = List.of("-Dpartita.exec=" + Installation.pathIn(home), "-Dpartita.role=" + role.label());
        return Stream.concat(
                        daemons().stream()
                                .filter(daemon -> daemon.role() == role)
                                .map(RunningDaemon::process),
                        OsProcesses.matching(OsAccount.ownerOf(home.root()), arguments -> arguments.containsAll(marks))
                                .stream())
                .distinct()
                .toList();
    }

    List<ProcessHandle> shepherds() {
        return runDirectories()
                .flatMap(run -> lockHolder(Home.shepherdLock(run)))
                .toList();
    }

    /** Counts a multi-node job once: its directory has the same name on each of its moms. */
    long countRunningJobs() {
        return runDirectories()
                .filter(run -> DaemonLock.isHeld(Home.shepherdLock(run)))
                .map(Path::getFileName)
                .distinct()
                .count();
    }

    private Stream<Path> runDirectories() {
        return nodeNames()
                .flatMap(node -> SafeFiles.list(home.momJobs(node)).stream())
                .filter(Files::isDirectory);
    }

    private Stream<String> nodeNames() {
        return SafeFiles.list(home.momPrivRoot()).stream()
                .filter(Files::isDirectory)
                .map(directory -> directory.getFileName().toString());
    }

    private static Stream<RunningDaemon> scheduler(Path lock) {
        String file = lock.getFileName().toString();
        return file.endsWith(LOCK_SUFFIX)
                ? lockHolder(RunningDaemon.Role.SCHED, file.substring(0, file.length() - LOCK_SUFFIX.length()), lock)
                : Stream.empty();
    }

    private static Stream<RunningDaemon> lockHolder(RunningDaemon.Role role, String name, Path lock) {
        return lockHolder(lock).map(process -> new RunningDaemon(role, name, process));
    }

    private static Stream<ProcessHandle> lockHolder(Path lock) {
        return DaemonLock.holderPid(lock).stream().boxed().flatMap(pid -> ProcessHandle.of(pid).stream());
    }
}
