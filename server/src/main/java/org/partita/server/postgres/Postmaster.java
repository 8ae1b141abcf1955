package org.partita.server.postgres;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.server.process.Account;
import org.partita.server.process.Detached;
import org.partita.server.process.Disk;
import org.partita.server.process.Processes;

/** The main process of the cluster's own PostgreSQL. It is known by its command line, which any user can read. */
public final class Postmaster {
    static final String TITLE = "postgres";

    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);

    /** These override the configuration files. The socket's directory is relative to the data directory. */
    private static final List<String> SETTINGS = List.of(
            "--listen_addresses=",
            "--unix_socket_directories=.",
            "--port=" + Endpoint.DEFAULT_PORT,
            "--fsync=on",
            "--synchronous_commit=on",
            "--dynamic_shared_memory_type=mmap",
            "--log_checkpoints=off");

    /** What PostgreSQL says until the last child of a killed postmaster has noticed and left. */
    private static final String CHILDREN_LINGER = "is still in use";

    private final Path directory;
    private @Nullable Detached started;

    public Postmaster(Home home) {
        this.directory = home.datastore();
    }

    public Optional<ProcessHandle> find() {
        if (!Files.exists(directory)) {
            return Optional.empty();
        }
        List<ProcessHandle> found = Processes.matching(
                Account.owning(directory), arguments -> Collections.indexOfSubList(arguments, dataArguments()) == 0);
        // A child has its parent's command line for an instant.
        return found.stream()
                .filter(process -> process.parent().filter(found::contains).isEmpty())
                .findFirst();
    }

    /** Asks for PostgreSQL's fast shutdown, and returns when all of its processes are gone. */
    public void stop() {
        find().ifPresent(postmaster -> {
            List<ProcessHandle> all = Stream.concat(Stream.of(postmaster), postmaster.descendants())
                    .toList();
            Processes.interrupt(postmaster);
            Processes.killAfter(STOP_LIMIT, all);
        });
    }

    /** Starts one if none is running, and tells whether one was. Fails if the one it last started gave up. */
    boolean keepStarted(Datastore datastore) {
        Detached last = started;
        if ((last != null && last.isAlive()) || find().isPresent()) {
            return true;
        }
        started = null;
        if (last != null) {
            requireWorthRetrying(last);
        }
        // These may name a zombie or a reused pid. PostgreSQL's shared memory still keeps two servers apart.
        Disk.delete(directory.resolve("postmaster.pid"));
        Disk.delete(directory.resolve(".s.PGSQL." + Endpoint.DEFAULT_PORT + ".lock"));
        started = datastore.start(
                Stream.concat(dataArguments().stream(), SETTINGS.stream()).toList());
        return false;
    }

    /** Once it has taken connections, its end is no longer a failure to start. */
    void markStarted() {
        started = null;
    }

    private static void requireWorthRetrying(Detached ended) {
        String output = ended.output();
        if (!output.contains(CHILDREN_LINGER)) {
            String cause = output.lines()
                    .filter(line -> line.contains("FATAL") || line.contains("PANIC"))
                    .filter(line -> !line.contains("the database system is"))
                    .findFirst()
                    .orElseGet(ended::lastWords);
            throw new Fatal("PostgreSQL does not start (" + cause + "); see " + ended.console());
        }
    }

    private List<String> dataArguments() {
        return List.of("-D", directory.toString());
    }
}
