package org.partita.core.job;

/** The exit statuses that PBS gives to jobs that did not end by themselves. */
public final class ExitStatus {
    public static final int NOT_STARTED = -1;
    public static final int NODE_FAILED = -4;
    public static final int EXCEEDED_WALLTIME = -29;

    public static final int KILLED = 256 + 9;
    public static final int TERMINATED = 256 + 15;

    private ExitStatus() {}
}
