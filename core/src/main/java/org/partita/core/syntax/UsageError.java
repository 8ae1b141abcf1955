package org.partita.core.syntax;

/** A wrong command line. The command prints the cause, if there is one, then its usage, and exits with 2. */
public final class UsageError extends RuntimeException {
    public UsageError() {
        super(null, null, false, false);
    }

    public UsageError(String cause) {
        super(cause, null, false, false);
    }
}
