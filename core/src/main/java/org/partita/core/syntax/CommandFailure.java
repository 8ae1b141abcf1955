package org.partita.core.syntax;

/** Ends a command with one line on stderr, after the command's name. */
public final class CommandFailure extends RuntimeException {
    private final int exitStatus;

    public CommandFailure(int exitStatus, String line) {
        super(line, null, false, false);
        this.exitStatus = exitStatus;
    }

    /** Returns the failure for a PBS feature that Partita lacks. Such a feature is never silently ignored. */
    public static CommandFailure unsupported(String what) {
        return new CommandFailure(2, what + " is not supported in this version of Partita");
    }

    public int exitStatus() {
        return exitStatus;
    }
}
