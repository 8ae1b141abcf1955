package org.partita.core.syntax;

/** Ends a command with one line on stderr, after the command's name. */
public final class Failure extends RuntimeException {
    private final int status;

    public Failure(int status, String line) {
        super(line, null, false, false);
        this.status = status;
    }

    /** For what PBS has and Partita lacks, which is never passed over in silence. */
    public static Failure unsupported(String what) {
        return new Failure(2, what + " is not supported in this version of Partita");
    }

    public int status() {
        return status;
    }
}
