package org.partita.core.error;

/** An error that stops a program. Its message is one line that names the cause and the remedy. */
public final class FatalException extends RuntimeException {
    public FatalException(String line) {
        super(line);
    }

    public FatalException(String line, Throwable cause) {
        super(line, cause);
    }
}
