package org.partita.server.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The exit status and output of a program. The output includes what it wrote to stderr. */
public record ProgramResult(int status, String output) {
    public static ProgramResult run(ProcessBuilder program) {
        Process process = CleanProcessBuilders.start(program.redirectErrorStream(true));
        try (InputStream output = process.getInputStream()) {
            process.getOutputStream().close();
            String text = new String(output.readAllBytes(), UTF_8);
            return new ProgramResult(process.onExit().join().exitValue(), text);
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
