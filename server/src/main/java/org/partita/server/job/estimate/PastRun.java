package org.partita.server.job.estimate;

import java.util.Objects;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.ResourceUsage;
import org.partita.core.value.Resources;

/**
 * A job that succeeded or was killed at a limit.
 *
 * @param requested its Resource_List
 */
public record PastRun(Resources requested, ResourceUsage used, int exitStatus) {
    boolean succeeded() {
        return exitStatus == 0;
    }

    boolean exceeded(String resource) {
        return Objects.equals(ExitStatus.EXCEEDED.get(resource), exitStatus);
    }
}
