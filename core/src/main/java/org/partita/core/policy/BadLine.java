package org.partita.core.policy;

/** A fault in one line of a policy file, or in one item of the attribute that holds the same lines. */
public final class BadLine extends RuntimeException {
    private final int number;
    private final String problem;

    public BadLine(int number, String problem) {
        super("line " + number + ": " + problem, null, false, false);
        this.number = number;
        this.problem = problem;
    }

    /** Counts from 1. */
    public int number() {
        return number;
    }

    public String problem() {
        return problem;
    }
}
