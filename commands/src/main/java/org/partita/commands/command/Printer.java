package org.partita.commands.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;

/** Buffered UTF-8 output. Unlike a PrintWriter it throws, so that a command stops when its reader has gone. */
public final class Printer {
    private final Writer writer;

    public Printer(OutputStream out) {
        writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    }

    public Printer print(CharSequence text) {
        try {
            writer.append(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public Printer line(CharSequence text) {
        return print(text).print("\n");
    }

    /** Prints UTF-8 text of any length, and closes its source. */
    public Printer copy(InputStream text) {
        try (Reader reader = new InputStreamReader(text, UTF_8)) {
            reader.transferTo(writer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public void flush() {
        try {
            writer.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same buffer, for a library that takes a Writer. */
    public Writer writer() {
        return writer;
    }
}
