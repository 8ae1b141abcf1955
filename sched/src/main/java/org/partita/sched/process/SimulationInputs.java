package org.partita.sched.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.partita.core.api.SchedulerSnapshot;
import org.partita.core.error.FatalException;
import org.partita.core.json.Json;
import org.partita.core.policy.BadLineException;
import org.partita.sched.swf.SwfParser;
import org.partita.sched.swf.WorkloadTrace;

/** Loads the input of a simulation. Every failure is reported as a {@link FatalException}. */
public final class SimulationInputs {
    private SimulationInputs() {}

    /** Reads a file, through gzip if its name ends in .gz. */
    public static WorkloadTrace readTrace(Path file) {
        try (InputStream raw = new FileInputStream(file.toFile());
                InputStream plain = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz")
                        ? new GZIPInputStream(raw, 1 << 16)
                        : raw) {
            return SwfParser.parse(new InputStreamReader(plain, UTF_8));
        } catch (BadLineException bad) {
            throw new FatalException(file + ":" + bad.lineNumber() + ": " + bad.problem(), bad);
        } catch (FileNotFoundException e) {
            throw new FatalException("cannot read " + e.getMessage(), e);
        } catch (EOFException e) {
            throw new FatalException("cannot read " + file + ": the compressed data is cut short", e);
        } catch (IOException e) {
            throw new FatalException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    /** Runs 'partita snapshot', since only the agent can authenticate the caller to the server. */
    public static SchedulerSnapshot fetchSnapshot(Path installation, String sched)
            throws IOException, InterruptedException {
        Process command = new ProcessBuilder(
                        installation.resolve("libexec/partita").toString(), "snapshot", "-I", sched)
                .redirectInput(new File("/dev/null"))
                .start();
        // The command's errors are a line or two, which fit in the pipe's buffer while stdout is read.
        byte[] json = command.getInputStream().readAllBytes();
        String errors = new String(command.getErrorStream().readAllBytes(), UTF_8);
        if (command.waitFor() != 0) {
            throw new FatalException(
                    errors.strip().replaceAll("(?m)^partita[\\w ]*: ", "").replace("\n", "; "));
        }
        return Json.read(json, SchedulerSnapshot.class);
    }
}
