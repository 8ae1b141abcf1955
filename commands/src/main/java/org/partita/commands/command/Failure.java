package org.partita.commands.command;

/** Ends a command with one line on stderr, after the command's name. */
public final class Failure extends RuntimeException {
    private final int status;

    public Failure(int status, String line) {
        super(line, null, false, false);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
