package org.partita.client;

import org.partita.client.http.ServerUnreachableException;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** A request was refused, or got no answer. The message names the cause. */
public final class PartitaException extends RuntimeException {
    private final int code;
    private final int status;
    private final boolean temporary;

    private PartitaException(String message, int code, int status, boolean temporary) {
        super(message);
        this.code = code;
        this.status = status;
        this.temporary = temporary;
    }

    static PartitaException of(Refusal refusal) {
        ErrorCode code = refusal.code();
        return new PartitaException(
                String.valueOf(refusal.getMessage()),
                code.number(),
                code.httpStatus(),
                code == ErrorCode.UNAVAILABLE || code == ErrorCode.NO_DATABASE);
    }

    static PartitaException of(ServerUnreachableException failure) {
        return new PartitaException("Cannot reach the server: " + failure.getMessage(), 0, 0, true);
    }

    /** Also restores the thread's interrupt flag. */
    static PartitaException interrupted() {
        Thread.currentThread().interrupt();
        return new PartitaException("The thread was interrupted", 0, 0, false);
    }

    /** PBS's error number, such as 15001 for an unknown job; 0 if there was no answer. */
    public int code() {
        return code;
    }

    /** The HTTP status; 0 if there was no answer. */
    public int status() {
        return status;
    }

    /** Whether the server or its database was unavailable. The request may still have taken effect. */
    public boolean isTemporary() {
        return temporary;
    }
}
