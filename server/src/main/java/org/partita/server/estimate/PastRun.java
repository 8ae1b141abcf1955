package org.partita.server.estimate;

import java.util.Objects;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.Usage;
import org.partita.core.value.Resources;

/**
 * A job that succeeded or was killed at a limit.
 *
 * @param requested its Resource_List
 */
public record PastRun(Resources requested, Usage used, int exitStatus) {
    boolean succeeded() {
        return exitStatus == 0;
    }

    boolean exceeded(String resource) {
        return Objects.equals(ExitStatus.EXCEEDED.get(resource), exitStatus);
    }
}
