package org.partita.sched.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Sched;
import org.partita.core.error.FatalException;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.home.LogSetup;
import org.partita.core.home.SchedPrivTemplates;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.core.wire.FromSched;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Manages a scheduler's directories, and follows them when their settings change. It holds sched.lock in sched_priv,
 * reads the files there, and directs the log to sched_log.
 */
final class SchedulerDirectories implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SchedulerDirectories.class);

    private final Home home;
    private final Consumer<FromSched.PolicyUpload> onFilesRead;
    private @Nullable Sched current;
    private @Nullable DaemonLock lock;

    SchedulerDirectories(Home home, Consumer<FromSched.PolicyUpload> onFilesRead) {
        this.onFilesRead = onFilesRead;
        this.home = home;
    }

    void applySettings(Sched sched) throws IOException {
        if (sched.equals(current)) {
            return;
        }
        if (current == null || !current.logDirectory(home.root()).equals(sched.logDirectory(home.root()))) {
            logTo(sched.logDirectory(home.root()));
            LOG.info(
                    "Scheduler {} is process {}, {}",
                    sched.name(),
                    ProcessHandle.current().pid(),
                    Version.VERSION_LINE);
        }
        if (!sched.isAutomatic()
                && (current == null || !current.privDirectory(home.root()).equals(sched.privDirectory(home.root())))) {
            close();
            Path directory = sched.privDirectory(home.root());
            Path file = directory.resolve("sched.lock");
            lock = DaemonLock.acquire(file)
                    .orElseThrow(() ->
                            new FatalException("another scheduler holds " + file + "; give each its own sched_priv"));
            SchedPrivTemplates.writeMissing(directory);
            read(directory);
        }
        current = sched;
    }

    /**
     * Does nothing before the first {@link #applySettings}, which reads the files itself. An automatic scheduler has no files.
     */
    void reloadFiles() {
        if (current != null && !current.isAutomatic()) {
            read(current.privDirectory(home.root()));
        }
    }

    private void read(Path directory) {
        onFilesRead.accept(SchedPrivReader.read(directory).withOrigin(ThisHost.name() + ":" + home.root()));
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }

    /** Checks the directory first, because Logback would silently ignore one that it cannot write. */
    private static void logTo(Path directory) {
        String problem =
                "cannot write logs in " + directory + "; set sched_log to a directory that this account may write";
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new FatalException(problem, e);
        }
        if (!Files.isWritable(directory)) {
            throw new FatalException(problem);
        }
        LogSetup.toDirectory(directory);
    }
}
