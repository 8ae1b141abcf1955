package org.partita.client;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.partita.client.http.ServerUnreachableException;

/** A response body that throws IOException, as other streams do, when the server becomes unreachable. */
final class ResponseInputStream extends FilterInputStream {
    ResponseInputStream(InputStream body) {
        super(body);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            return in.read(into, offset, length);
        } catch (ServerUnreachableException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
