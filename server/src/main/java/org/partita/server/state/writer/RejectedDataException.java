package org.partita.server.state.writer;

/**
 * The database is reachable, but rejects something in a batch. Unlike after an outage, it is certain that nothing was
 * stored.
 */
public final class RejectedDataException extends RuntimeException {
    public RejectedDataException(String cause) {
        super(cause, null, false, false);
    }
}
