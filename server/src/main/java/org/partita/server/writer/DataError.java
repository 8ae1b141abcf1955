package org.partita.server.writer;

/** The database is there, and refuses something in a batch. Unlike after an outage, it is certain that nothing was stored. */
public final class DataError extends RuntimeException {
    public DataError(String cause) {
        super(cause, null, false, false);
    }
}
