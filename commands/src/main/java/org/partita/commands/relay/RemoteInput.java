package org.partita.commands.relay;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.partita.commands.invocation.ChunkedInput;

/** The caller's stdin. Nothing is read before it is asked for. */
final class RemoteInput extends ChunkedInput {
    private final RelayLink link;
    /** Outlives an interrupted read, whose bytes the next read gets. */
    private @Nullable CompletableFuture<Buffer> asked;

    RemoteInput(RelayLink link) {
        this.link = link;
    }

    @Override
    protected byte[] nextChunk() throws IOException {
        if (asked == null) {
            asked = link.ask(Frame.STDIN, Buffer.buffer());
        }
        byte[] chunk = RelayLink.await(asked).getBytes();
        asked = null;
        return chunk;
    }
}
