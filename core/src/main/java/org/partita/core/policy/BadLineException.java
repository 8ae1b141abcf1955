package org.partita.core.policy;

/** An error in one line of a policy file, or in one item of the attribute that stores the same lines. */
public final class BadLineException extends RuntimeException {
    private final int lineNumber;
    private final String problem;

    public BadLineException(int lineNumber, String problem) {
        super("line " + lineNumber + ": " + problem, null, false, false);
        this.lineNumber = lineNumber;
        this.problem = problem;
    }

    /** Lines are numbered from 1. */
    public int lineNumber() {
        return lineNumber;
    }

    public String problem() {
        return problem;
    }
}
