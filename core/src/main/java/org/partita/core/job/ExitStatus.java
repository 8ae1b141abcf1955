package org.partita.core.job;

import java.util.Map;
import org.partita.core.resource.BuiltIn;

/** The exit statuses that PBS gives to jobs that did not end by themselves. */
public final class ExitStatus {
    public static final int NOT_STARTED = -1;
    public static final int NODE_FAILED = -4;

    public static final int KILLED = 256 + 9;
    public static final int TERMINATED = 256 + 15;

    /** For a job that was killed at its limit on a resource. */
    public static final Map<String, Integer> EXCEEDED =
            Map.of(BuiltIn.MEM, -27, BuiltIn.CPUT, -28, BuiltIn.WALLTIME, -29);

    private ExitStatus() {}

    /** The resource that one of {@link #EXCEEDED} stands for. */
    public static String exceededResource(int status) {
        return EXCEEDED.entrySet().stream()
                .filter(limit -> limit.getValue() == status)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("limit");
    }
}
