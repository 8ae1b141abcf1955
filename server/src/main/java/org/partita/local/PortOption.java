package org.partita.local;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses the port that the server listens on. */
final class PortOption {
    private static final int DEFAULT_PORT = 15_001;
    private static final int ANY_PORT = 0;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = OptionConverters.Port.class,
            description =
                    "The server's port; 0 picks a free one and remembers it. Default: the home's or the backup's, or else 15001.")
    private @Nullable Integer given;

    PortOption() {}

    PortOption(int given) {
        this.given = given;
    }

    /** With --port 0, the earlier port is kept if daemons are running or it is still free. */
    int choose(Optional<Integer> earlier, boolean running) {
        if (given == null) {
            return earlier.orElse(DEFAULT_PORT);
        }
        if (given != ANY_PORT) {
            return given;
        }
        return earlier.filter(port -> running || LocalPorts.isFree(port)).orElseGet(LocalPorts::anyFree);
    }
}
