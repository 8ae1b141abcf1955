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
import org.partita.core.api.Snapshot;
import org.partita.core.error.Fatal;
import org.partita.core.json.Json;
import org.partita.core.policy.BadLine;
import org.partita.sched.swf.Trace;
import org.partita.sched.swf.TraceParser;

/** Fetches what a simulation starts from. Whatever goes wrong is a {@link Fatal}. */
public final class SimulationInputs {
    private SimulationInputs() {}

    /** Reads a file, through gzip if its name ends in .gz. */
    public static Trace trace(Path file) {
        try (InputStream raw = new FileInputStream(file.toFile());
                InputStream plain = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz")
                        ? new GZIPInputStream(raw, 1 << 16)
                        : raw) {
            return TraceParser.parse(new InputStreamReader(plain, UTF_8));
        } catch (BadLine bad) {
            throw new Fatal(file + ":" + bad.number() + ": " + bad.problem(), bad);
        } catch (FileNotFoundException e) {
            throw new Fatal("cannot read " + e.getMessage(), e);
        } catch (EOFException e) {
            throw new Fatal("cannot read " + file + ": the compressed data is cut short", e);
        } catch (IOException e) {
            throw new Fatal("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    /** Asks through 'partita snapshot', since only the agent can tell the server who is asking. */
    public static Snapshot snapshot(Path installation, String sched) throws IOException, InterruptedException {
        Process command = new ProcessBuilder(
                        installation.resolve("libexec/partita").toString(), "snapshot", "-I", sched)
                .redirectInput(new File("/dev/null"))
                .start();
        // Its errors are a line or two, which the pipe holds meanwhile.
        byte[] json = command.getInputStream().readAllBytes();
        String errors = new String(command.getErrorStream().readAllBytes(), UTF_8);
        if (command.waitFor() != 0) {
            throw new Fatal(
                    errors.strip().replaceAll("(?m)^partita[\\w ]*: ", "").replace("\n", "; "));
        }
        return Json.read(json, Snapshot.class);
    }
}
