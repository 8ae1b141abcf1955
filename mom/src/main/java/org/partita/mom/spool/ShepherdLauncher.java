package org.partita.mom.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.job.RunId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Controls the resident process that forks shepherds, and restarts it when needed. launcher.c describes the protocol.
 */
public final class ShepherdLauncher {
    private static final Logger LOG = LoggerFactory.getLogger(ShepherdLauncher.class);

    private final ProcessBuilder command;
    private final Path jobsDirectory;
    private final Executor loop;
    private final Set<RunId> supervised = new LinkedHashSet<>();
    private Consumer<RunId> onShepherdExit = run -> {};
    private @Nullable Process process;

    /**
     * Makes a launcher that has yet to be started.
     *
     * @param loop the thread that uses this object, and on which it calls back
     */
    public ShepherdLauncher(Path program, Path jobsDirectory, Executor loop) {
        command = new ProcessBuilder(program.toString(), "launch", jobsDirectory.toString())
                .directory(jobsDirectory.toFile())
                .redirectErrorStream(true);
        command.environment().clear();
        this.jobsDirectory = jobsDirectory;
        this.loop = loop;
    }

    /** Starts the process. From now on, each {@link #startShepherd} is followed by one call of the listener. */
    public void start(Consumer<RunId> onShepherdExit) {
        this.onShepherdExit = onShepherdExit;
        try {
            process();
        } catch (IOException e) {
            throw new FatalException("cannot run " + command.command().get(0) + "; 'partita up' installs it", e);
        }
    }

    void startShepherd(RunId run) {
        supervised.add(run);
        send("tend", run);
    }

    void wakeShepherd(RunId run) {
        send("wake", run);
    }

    void startStreamHolder(Path stream) {
        send("keep " + jobsDirectory.relativize(stream));
    }

    /** Returns a path to a file in the spool that fits in a Unix socket address, however long the home's path is. */
    Path shortPath(Path file) {
        return Uncheck.get(
                () -> Path.of("/proc", Long.toString(process().pid()), "cwd").resolve(jobsDirectory.relativize(file)));
    }

    private void send(String verb, RunId run) {
        // If the process died, its reader thread reports that. A process that never started has no reader.
        if (!send(verb + " " + RunDirectory.name(run)) && process == null && supervised.remove(run)) {
            loop.execute(() -> onShepherdExit.accept(run));
        }
    }

    private boolean send(String line) {
        try {
            Process target = process();
            target.getOutputStream().write((line + "\n").getBytes(UTF_8));
            target.getOutputStream().flush();
            return true;
        } catch (IOException e) {
            LOG.error("Cannot reach the launcher: {}", e.getMessage());
            return false;
        }
    }

    private Process process() throws IOException {
        if (process == null) {
            Process started = command.start();
            Thread reader = new Thread(() -> readOutput(started), "launcher");
            reader.setDaemon(true);
            reader.start();
            process = started;
        }
        return process;
    }

    private void readOutput(Process source) {
        try (BufferedReader lines = source.inputReader(UTF_8)) {
            lines.lines().forEach(line -> loop.execute(() -> handleLine(line)));
        } catch (IOException | UncheckedIOException e) {
            LOG.error("Cannot hear the launcher: {}", e.getMessage());
        }
        source.destroyForcibly();
        loop.execute(this::onProcessDied);
    }

    private void handleLine(String line) {
        String[] words = line.split(" ", 3);
        Optional<RunId> exited =
                words.length > 1 && words[0].equals("left") ? RunDirectory.parseName(words[1]) : Optional.empty();
        if (exited.isEmpty() || words.length > 2) {
            LOG.warn("The launcher says: {}", line);
        }
        exited.filter(supervised::remove).ifPresent(onShepherdExit);
    }

    /**
     * The launcher's shepherds keep running, but their exits would not be reported, so each run needs a new shepherd.
     */
    private void onProcessDied() {
        LOG.warn("The launcher has died, and will be started again");
        process = null;
        List<RunId> unreported = List.copyOf(supervised);
        supervised.clear();
        unreported.forEach(onShepherdExit);
    }
}
