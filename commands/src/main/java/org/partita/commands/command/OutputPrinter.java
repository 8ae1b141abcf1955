package org.partita.commands.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.commons.io.function.Uncheck;

/** Buffered UTF-8 output. Unlike a PrintWriter it throws, so that a command stops when its reader has gone. */
public final class OutputPrinter {
    private final OutputStream bytes;

    public OutputPrinter(OutputStream out) {
        bytes = new GrowingOutputBuffer(out);
    }

    public OutputPrinter print(CharSequence text) {
        Uncheck.run(() -> bytes.write(text.toString().getBytes(UTF_8)));
        return this;
    }

    public OutputPrinter line(CharSequence text) {
        return print(text).print("\n");
    }

    /** Prints UTF-8 text of any length, and closes its source. */
    public OutputPrinter copy(InputStream text) {
        try (text) {
            text.transferTo(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public void flush() {
        Uncheck.run(bytes::flush);
    }

    /** Exposes the buffer to a library that takes a stream. */
    public OutputStream stream() {
        return bytes;
    }
}
