package org.partita.core.wire;

import org.partita.core.job.Run;

/** How a run's processes and its walltime clock go. */
public enum Pace {
    RUNNING,

    /** It waits for other jobs. Its processes go on, and its clock counts only the CPU time that they use. */
    RESTING,

    FROZEN;

    public static Pace of(Run run) {
        Run.Pause pause = run.pause();
        if (pause == null) {
            return RUNNING;
        }
        if (pause.pinned() || pause.phase() == Run.Wait.NONE) {
            return FROZEN;
        }
        return pause.timed() ? RUNNING : RESTING;
    }
}
