package org.partita.sched.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Fatal;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.home.Logs;
import org.partita.core.home.PrivTemplates;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.core.wire.FromSched;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds sched.lock in a scheduler's sched_priv, reads the files there, and logs to its sched_log, wherever those are set to be. */
final class Directories implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Directories.class);

    private final Home home;
    private final Consumer<FromSched.Upload> reader;
    private @Nullable Sched followed;
    private @Nullable DaemonLock lock;

    Directories(Home home, Consumer<FromSched.Upload> reader) {
        this.reader = reader;
        this.home = home;
    }

    void follow(Sched sched) throws IOException {
        if (sched.equals(followed)) {
            return;
        }
        if (followed == null || !followed.logDirectory(home.root()).equals(sched.logDirectory(home.root()))) {
            logTo(sched.logDirectory(home.root()));
            LOG.info(
                    "Scheduler {} is process {}, {}",
                    sched.name(),
                    ProcessHandle.current().pid(),
                    Version.LINE);
        }
        if (!sched.isDeputy()
                && (followed == null
                        || !followed.privDirectory(home.root()).equals(sched.privDirectory(home.root())))) {
            close();
            Path directory = sched.privDirectory(home.root());
            Path file = directory.resolve("sched.lock");
            lock = DaemonLock.acquire(file)
                    .orElseThrow(() -> new Fatal("another scheduler holds " + file + "; give each its own sched_priv"));
            PrivTemplates.write(directory);
            read(directory);
        }
        followed = sched;
    }

    /** Before the first {@link #follow} there is nothing to do, since that reads them. A deputy has no files. */
    void readFilesAgain() {
        if (followed != null && !followed.isDeputy()) {
            read(followed.privDirectory(home.root()));
        }
    }

    private void read(Path directory) {
        reader.accept(PrivFiles.read(directory).from(ThisHost.name() + ":" + home.root()));
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }

    /** Logback would keep quiet about a directory that it cannot write. */
    private static void logTo(Path directory) {
        String problem =
                "cannot write logs in " + directory + "; set sched_log to a directory that this account may write";
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new Fatal(problem, e);
        }
        if (!Files.isWritable(directory)) {
            throw new Fatal(problem);
        }
        Logs.toDirectory(directory);
    }
}
