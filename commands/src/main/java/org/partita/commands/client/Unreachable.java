package org.partita.commands.client;

/** The server did not answer. */
public final class Unreachable extends RuntimeException {
    private final boolean sent;

    /** The request did not leave this host. */
    public Unreachable(String reason) {
        this(reason, false);
    }

    private Unreachable(String reason, boolean sent) {
        super(reason, null, false, false);
        this.sent = sent;
    }

    public static Unreachable afterSending(String reason) {
        return new Unreachable(reason, true);
    }

    public boolean mayHaveTakenEffect() {
        return sent;
    }
}
