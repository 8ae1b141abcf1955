package org.partita.core.qsub;

import java.util.stream.Stream;

/** Recognises the names by which a user may refer to the server. */
public final class ServerNames {
    private ServerNames() {}

    /** Returns whether a name refers to the server, with or without a domain and a port. An empty name does too. */
    public static boolean refersTo(String given, String server) {
        String host = given.split("[.:]", 2)[0];
        return given.isEmpty()
                || Stream.of("default", "localhost", server.split("\\.", 2)[0]).anyMatch(host::equalsIgnoreCase);
    }
}
