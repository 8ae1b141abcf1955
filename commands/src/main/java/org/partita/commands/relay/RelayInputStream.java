package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ChunkedInputStream;

/** The caller's stdin. Nothing is read before it is asked for. */
final class RelayInputStream extends ChunkedInputStream {
    private final RelayLink link;
    /** This is kept when a read is interrupted, so that the next read gets its bytes. */
    private @Nullable CompletableFuture<Buffer> pendingRead;

    RelayInputStream(RelayLink link) {
        this.link = link;
    }

    @Override
    protected byte[] nextChunk() throws IOException {
        if (pendingRead == null) {
            pendingRead = link.request(FrameType.STDIN, Buffer.buffer());
        }
        byte[] chunk = RelayLink.await(pendingRead).getBytes();
        pendingRead = null;
        return chunk;
    }
}
