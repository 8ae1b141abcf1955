package org.partita.core.wire;

import org.partita.core.job.Run;

/** Whether a run's processes are running or frozen, and how its walltime is counted. */
public enum RunMode {
    RUNNING,

    /**
     * The run waits for other jobs. Its processes keep running, and its walltime counts only the CPU time that they
     * use.
     */
    RESTING,

    FROZEN;

    public static RunMode of(Run run) {
        Run.Pause pause = run.pause();
        if (pause == null) {
            return RUNNING;
        }
        if (pause.pinned() || pause.phase() == Run.WaitPhase.NONE) {
            return FROZEN;
        }
        return pause.timed() ? RUNNING : RESTING;
    }
}
