package org.partita.commands.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.impl.DumbTerminal;
import org.jline.utils.NonBlockingInputStream;
import org.partita.commands.invocation.Invocation;

/**
 * Presents the caller's terminal to JLine. The terminal type is always dumb or xterm, so that the agent never looks up
 * the caller's TERM.
 */
final class JLineTerminalAdapter extends DumbTerminal {
    private static final int CTRL_D = 4;
    private static final int DEFAULT_COLUMNS = 80;
    private static final int DEFAULT_ROWS = 24;

    private final Invocation invocation;

    JLineTerminalAdapter(Invocation invocation) throws IOException {
        super(
                "qmgr",
                TYPE_DUMB.equals(invocation.environment().get("TERM")) ? TYPE_DUMB : "xterm",
                new BlockingKeyInput(invocation.stdin()),
                new CrLfOutputStream(new BufferedOutputStream(invocation.stdout())),
                UTF_8);
        this.invocation = invocation;
        Attributes attributes = getAttributes();
        attributes.setControlChar(Attributes.ControlChar.VEOF, CTRL_D);
        setAttributes(attributes);
    }

    /** Reads a line in raw mode, which ends before the line's directives print anything. */
    String readInRawMode(Supplier<String> readLine) {
        var size = invocation.terminal().size();
        setSize(size.columns() == 0 ? Size.of(DEFAULT_COLUMNS, DEFAULT_ROWS) : Size.of(size.columns(), size.rows()));
        invocation.terminal().setRaw(true);
        try {
            return readLine.get();
        } finally {
            flush();
            invocation.terminal().setRaw(false);
        }
    }

    /**
     * Ignores the timeout and blocks until a key arrives. JLine would time its reads with a second thread, but an
     * invocation supports only one reader.
     */
    private static final class BlockingKeyInput extends NonBlockingInputStream {
        private final InputStream in;
        private int peeked = READ_EXPIRED;

        BlockingKeyInput(InputStream in) {
            this.in = in;
        }

        @Override
        public int read(long timeout, boolean isPeek) throws IOException {
            int key = peeked == READ_EXPIRED ? in.read() : peeked;
            peeked = isPeek ? key : READ_EXPIRED;
            return key;
        }
    }

    /** Turns LF into CR LF, which the terminal driver does not do in raw mode. */
    private static final class CrLfOutputStream extends FilterOutputStream {
        CrLfOutputStream(OutputStream out) {
            super(out);
        }

        @Override
        public void write(int b) throws IOException {
            if (b == '\n') {
                out.write('\r');
            }
            out.write(b);
        }

        @Override
        public void close() throws IOException {
            flush();
        }
    }
}
