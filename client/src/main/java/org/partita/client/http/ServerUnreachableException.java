package org.partita.client.http;

/** The server did not answer. */
public final class ServerUnreachableException extends RuntimeException {
    private final boolean sent;

    /** Creates the exception for a request that did not leave this host. */
    public ServerUnreachableException(String reason) {
        this(reason, false);
    }

    private ServerUnreachableException(String reason, boolean sent) {
        super(reason, null, false, false);
        this.sent = sent;
    }

    public static ServerUnreachableException afterSending(String reason) {
        return new ServerUnreachableException(reason, true);
    }

    public boolean mayHaveTakenEffect() {
        return sent;
    }
}
