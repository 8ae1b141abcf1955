package org.partita.commands.command;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Gathers output into large writes. It holds memory only until it is flushed, since thousands of commands may be waiting. */
final class GrowingBuffer extends OutputStream {
    /** Each write is a frame to the relay, and a change of threads. */
    private static final int MOST_BYTES = 64 << 10;

    private final OutputStream out;
    private ByteArrayOutputStream gathered = new ByteArrayOutputStream();

    GrowingBuffer(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int size) throws IOException {
        if (gathered.size() + size > MOST_BYTES) {
            passOn();
        }
        (size > MOST_BYTES ? out : gathered).write(bytes, offset, size);
    }

    @Override
    public synchronized void flush() throws IOException {
        passOn();
        gathered = new ByteArrayOutputStream();
        out.flush();
    }

    private void passOn() throws IOException {
        gathered.writeTo(out);
        gathered.reset();
    }
}
