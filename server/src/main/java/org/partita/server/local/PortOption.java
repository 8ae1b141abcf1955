package org.partita.server.local;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses the port that the server listens on. */
final class PortOption {
    private static final int STANDARD = 15_001;
    private static final int ANY = 0;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = Values.Port.class,
            description = "The server's port; 0 picks a free one and remembers it. Default: 15001.")
    private @Nullable Integer given;

    PortOption() {}

    PortOption(int given) {
        this.given = given;
    }

    /** Picking keeps the earlier port while daemons depend on it, or while it is free. */
    int choose(Optional<Integer> earlier, boolean running) {
        if (given == null) {
            return earlier.orElse(STANDARD);
        }
        if (given != ANY) {
            return given;
        }
        return earlier.filter(port -> running || Ports.isFree(port)).orElseGet(Ports::anyFree);
    }
}
