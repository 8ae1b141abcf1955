package org.partita.core.qsub;

import java.util.stream.Stream;

/** The ways to name a server. */
public final class ServerNames {
    private ServerNames() {}

    /** Whether a name means the server, with or without a domain and a port. No name at all does too. */
    public static boolean means(String given, String server) {
        String host = given.split("[.:]", 2)[0];
        return given.isEmpty()
                || Stream.of("default", "localhost", server.split("\\.", 2)[0]).anyMatch(host::equalsIgnoreCase);
    }
}
