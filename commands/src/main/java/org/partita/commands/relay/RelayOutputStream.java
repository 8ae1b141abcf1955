package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;

/** The caller's stdout or stderr. Each write waits for the previous one, so at most one frame is ever buffered. */
final class RelayOutputStream extends OutputStream {
    private static final int MAX_WRITE_BYTES = 64 << 10;

    private final RelayLink link;
    private final FrameType frameType;
    private CompletableFuture<?> lastWrite = CompletableFuture.completedFuture(true);

    RelayOutputStream(RelayLink link, FrameType frameType) {
        this.link = link;
        this.frameType = frameType;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int size) throws IOException {
        for (int done = 0; done < size; done += MAX_WRITE_BYTES) {
            int count = Math.min(MAX_WRITE_BYTES, size - done);
            RelayLink.await(lastWrite);
            lastWrite = link.sendOneWay(frameType, Buffer.buffer(count).appendBytes(bytes, offset + done, count));
        }
    }
}
