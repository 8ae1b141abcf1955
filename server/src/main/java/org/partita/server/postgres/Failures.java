package org.partita.server.postgres;

import java.net.UnknownHostException;

/** Words the drivers' exceptions for people. */
public final class Failures {
    private Failures() {}

    /** The first line of the innermost cause, which is the one that says what happened. */
    public static String cause(Throwable failure) {
        Throwable inner = failure.getCause();
        if (inner != null) {
            return cause(inner);
        }
        String line = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        return failure instanceof UnknownHostException ? "unknown host " + line : line;
    }
}
