package org.partita.server.store.postgres;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.server.os.DetachedProcess;
import org.partita.server.os.OsAccount;
import org.partita.server.os.OsProcesses;
import org.partita.server.os.SafeFiles;

/** The main process of the embedded PostgreSQL. It is identified by its command line, which any user can read. */
public final class Postmaster {
    static final String TITLE = "postgres";

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

    /** These override the configuration files. The socket's directory is relative to the data directory. */
    private static final List<String> SETTINGS = List.of(
            "--listen_addresses=",
            "--unix_socket_directories=.",
            "--port=" + DatabaseEndpoint.DEFAULT_PORT,
            "--fsync=on",
            "--synchronous_commit=on",
            "--dynamic_shared_memory_type=mmap",
            "--log_checkpoints=off");

    /**
     * PostgreSQL fails with this message until the last child of a killed postmaster has exited, so the start is
     * retried.
     */
    private static final String STILL_IN_USE_MESSAGE = "is still in use";

    private final Path directory;
    private @Nullable DetachedProcess started;

    public Postmaster(Home home) {
        this.directory = home.datastore();
    }

    public Optional<ProcessHandle> find() {
        if (!Files.exists(directory)) {
            return Optional.empty();
        }
        List<ProcessHandle> found = OsProcesses.matching(
                OsAccount.ownerOf(directory), arguments -> Collections.indexOfSubList(arguments, dataArguments()) == 0);
        // A newly forked child briefly has its parent's command line.
        return found.stream()
                .filter(process -> process.parent().filter(found::contains).isEmpty())
                .findFirst();
    }

    /** Asks for PostgreSQL's fast shutdown, and returns when all of its processes are gone. */
    public void stop() {
        find().ifPresent(postmaster -> {
            List<ProcessHandle> all = Stream.concat(Stream.of(postmaster), postmaster.descendants())
                    .toList();
            OsProcesses.sendSigint(postmaster);
            OsProcesses.killAfter(STOP_TIMEOUT, all);
        });
    }

    /**
     * Starts a postmaster if none is running, and returns whether one was running. Fails if the previous start failed
     * for a reason that a retry will not fix.
     */
    boolean startUnlessRunning(PostgresDataDirectory datastore) {
        DetachedProcess last = started;
        if ((last != null && last.isAlive()) || find().isPresent()) {
            return true;
        }
        started = null;
        if (last != null) {
            requireRetryable(last);
        }
        // These lock files may name a zombie or a reused pid. PostgreSQL's shared memory still prevents two servers
        // from running.
        SafeFiles.delete(directory.resolve("postmaster.pid"));
        SafeFiles.delete(directory.resolve(".s.PGSQL." + DatabaseEndpoint.DEFAULT_PORT + ".lock"));
        started = datastore.start(
                Stream.concat(dataArguments().stream(), SETTINGS.stream()).toList());
        return false;
    }

    /** Records that PostgreSQL has accepted connections, so that a later exit is not taken for a failure to start. */
    void markStarted() {
        started = null;
    }

    private static void requireRetryable(DetachedProcess ended) {
        String output = ended.output();
        if (!output.contains(STILL_IN_USE_MESSAGE)) {
            String cause = output.lines()
                    .filter(line -> line.contains("FATAL") || line.contains("PANIC"))
                    .filter(line -> !line.contains("the database system is"))
                    .findFirst()
                    .orElseGet(ended::exitReason);
            throw new FatalException("PostgreSQL does not start (" + cause + "); see " + ended.consoleLog());
        }
    }

    private List<String> dataArguments() {
        return List.of("-D", directory.toString());
    }
}
