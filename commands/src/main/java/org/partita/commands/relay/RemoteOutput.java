package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;

/** The caller's stdout or stderr. A write waits for the one before it, so at most one frame is ever held back. */
final class RemoteOutput extends OutputStream {
    private static final int LARGEST_WRITE = 64 << 10;

    private final RelayLink link;
    private final Frame frame;
    private CompletableFuture<?> last = CompletableFuture.completedFuture(true);

    RemoteOutput(RelayLink link, Frame frame) {
        this.link = link;
        this.frame = frame;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int size) throws IOException {
        for (int done = 0; done < size; done += LARGEST_WRITE) {
            int count = Math.min(LARGEST_WRITE, size - done);
            RelayLink.await(last);
            last = link.tell(frame, Buffer.buffer(count).appendBytes(bytes, offset + done, count));
        }
    }
}
