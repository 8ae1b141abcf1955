package org.partita.commands.client;

/** The server did not answer. A request that was sent may or may not have taken effect. */
public final class Unreachable extends RuntimeException {
    public Unreachable(String reason) {
        super(reason, null, false, false);
    }
}
