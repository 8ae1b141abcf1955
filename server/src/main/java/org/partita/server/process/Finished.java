package org.partita.server.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A program that has run to its end. The output includes what it wrote to stderr. */
public record Finished(int status, String output) {
    public static Finished run(ProcessBuilder program) {
        Process process = Programs.start(program.redirectErrorStream(true));
        try (InputStream output = process.getInputStream()) {
            process.getOutputStream().close();
            String text = new String(output.readAllBytes(), UTF_8);
            return new Finished(process.onExit().join().exitValue(), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean succeeded() {
        return status == 0;
    }

    /** The output as one line. */
    public String summary() {
        return output.strip().replaceAll("\\s*\n\\s*", "; ");
    }
}
