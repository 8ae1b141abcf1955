package org.partita.sched.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;

/** Draws a fraction on stderr if that is a terminal, and wipes it when closed. */
public final class ProgressBar implements DoubleConsumer, AutoCloseable {
    private static final int WIDTH = 40;

    private final boolean visible;
    private int percent = -1;

    public ProgressBar() throws IOException {
        // System.console() reflects only stdin and stdout, so check stderr directly.
        visible = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty|console).*");
    }

    @Override
    public void accept(double fraction) {
        if (visible && (int) (100 * fraction) != percent) {
            percent = (int) (100 * fraction);
            int filled = percent * WIDTH / 100;
            System.err.print("\r[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + percent + "%");
        }
    }

    @Override
    public void close() {
        if (percent >= 0) {
            System.err.print("\r" + " ".repeat(WIDTH + "[] 100%".length()) + "\r");
        }
    }
}
