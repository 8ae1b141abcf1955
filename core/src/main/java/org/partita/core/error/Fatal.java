package org.partita.core.error;

/** A reason for a program to stop, worded as one line that names the cause and the remedy. */
public final class Fatal extends RuntimeException {
    public Fatal(String line) {
        super(line);
    }

    public Fatal(String line, Throwable cause) {
        super(line, cause);
    }
}
