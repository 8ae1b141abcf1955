package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.partita.commands.invocation.ChunkedInput;

/** The caller's stdin, or a file that the relay has open. Nothing is read before it is asked for. */
final class RemoteInput extends ChunkedInput {
    static final int STDIN = 0;

    private final RelayLink link;
    private final int handle;
    /** Outlives an interrupted read, whose bytes the next read gets. */
    private @Nullable CompletableFuture<Buffer> asked;

    private boolean closed;

    RemoteInput(RelayLink link, int handle) {
        this.link = link;
        this.handle = handle;
    }

    @Override
    protected byte[] nextChunk() throws IOException {
        if (closed) {
            throw new IOException("Stream closed");
        }
        if (asked == null) {
            asked = link.ask(Frame.READ, Frame.number(handle));
        }
        byte[] chunk = RelayLink.await(asked).getBytes();
        asked = null;
        return chunk;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            var unused = link.tell(Frame.CLOSE, Frame.number(handle));
        }
    }
}
