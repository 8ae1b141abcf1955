package org.partita.client;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.partita.commands.client.Unreachable;

/** A body that fails as other streams do when the server goes away. */
final class Answer extends FilterInputStream {
    Answer(InputStream body) {
        super(body);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
        try {
            return in.read(into, offset, most);
        } catch (Unreachable e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
