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
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.job.RunId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The resident process that forks shepherds, started again whenever it is needed. launcher.c has the protocol. */
public final class Launcher {
    private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);

    private final ProcessBuilder command;
    private final Path jobs;
    private final Executor loop;
    private final Set<RunId> tended = new LinkedHashSet<>();
    private Consumer<RunId> onLeft = run -> {};
    private @Nullable Process process;

    /**
     * Makes a launcher that has yet to be started.
     *
     * @param loop the thread that uses this object, and on which it calls back
     */
    public Launcher(Path program, Path jobs, Executor loop) {
        command = new ProcessBuilder(program.toString(), "launch", jobs.toString())
                .directory(jobs.toFile())
                .redirectErrorStream(true);
        command.environment().clear();
        this.jobs = jobs;
        this.loop = loop;
    }

    /** Starts the process. From now on each {@link #tend} is answered by one call of onLeft. */
    public void start(Consumer<RunId> onLeft) {
        this.onLeft = onLeft;
        try {
            process();
        } catch (IOException e) {
            throw new Fatal("cannot run " + command.command().get(0) + "; 'partita up' installs it", e);
        }
    }

    void tend(RunId run) {
        tended.add(run);
        send("tend", run);
    }

    void wake(RunId run) {
        send("wake", run);
    }

    void keep(Path stream) {
        send("keep " + jobs.relativize(stream));
    }

    /** A way to a file in the spool that fits in a socket's address, however long the home's path is. */
    Path shortPath(Path file) {
        try {
            return Path.of("/proc", Long.toString(process().pid()), "cwd").resolve(jobs.relativize(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void send(String verb, RunId run) {
        // The reader of a process that broke reports its end. One that never started has no reader.
        if (!send(verb + " " + RunDirectory.name(run)) && process == null && tended.remove(run)) {
            loop.execute(() -> onLeft.accept(run));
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
            Thread reader = new Thread(() -> read(started), "launcher");
            reader.setDaemon(true);
            reader.start();
            process = started;
        }
        return process;
    }

    private void read(Process source) {
        try (BufferedReader lines = source.inputReader(UTF_8)) {
            lines.lines().forEach(line -> loop.execute(() -> heard(line)));
        } catch (IOException | UncheckedIOException e) {
            LOG.error("Cannot hear the launcher: {}", e.getMessage());
        }
        source.destroyForcibly();
        loop.execute(this::lost);
    }

    private void heard(String line) {
        String[] words = line.split(" ", 3);
        Optional<RunId> left =
                words.length > 1 && words[0].equals("left") ? RunDirectory.run(words[1]) : Optional.empty();
        if (left.isEmpty() || words.length > 2) {
            LOG.warn("The launcher says: {}", line);
        }
        left.filter(tended::remove).ifPresent(onLeft);
    }

    /** Its shepherds live on, but their ends would go unheard, so each run has to be tended anew. */
    private void lost() {
        LOG.warn("The launcher has died, and will be started again");
        process = null;
        List<RunId> unheard = List.copyOf(tended);
        tended.clear();
        unheard.forEach(onLeft);
    }
}
