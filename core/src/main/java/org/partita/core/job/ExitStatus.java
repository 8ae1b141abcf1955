package org.partita.core.job;

import java.util.Map;
import org.partita.core.resource.BuiltInResources;

/** The exit statuses that PBS gives to jobs that did not end by themselves. */
public final class ExitStatus {
    public static final int NOT_STARTED = -1;
    public static final int NODE_FAILED = -4;

    public static final int KILLED = 256 + 9;
    public static final int TERMINATED = 256 + 15;

    /** The exit status of a job that was killed for exceeding its limit, by resource. */
    public static final Map<String, Integer> EXCEEDED =
            Map.of(BuiltInResources.MEM, -27, BuiltInResources.CPUT, -28, BuiltInResources.WALLTIME, -29);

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
