package org.partita.mom.run;

import java.util.List;
import java.util.Optional;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.UsageSample;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.RunNotice;

/** The part of a node that outlives its mom: the record of each run, and the shepherds that execute them. */
public interface Shepherds {
    List<RunId> recordedRuns();

    /**
     * Records a run without starting it.
     *
     * @throws CannotStartException if the run could not be recorded
     */
    void record(LaunchSpec launch);

    /**
     * Has a shepherd supervise a recorded run until it has a result. This is idempotent: the job is started only if it
     * has never started. {@link Mom#shepherdExited} follows once for each call.
     */
    void supervise(RunId run);

    /** Ends a run with SIGTERM and, after its kill delay, SIGKILL. A run that will be requeued stages nothing out. */
    void stop(RunId run, boolean requeue);

    /** Suspends or resumes a run's processes and its walltime clock. */
    void setRunMode(RunId run, RunMode runMode);

    void passNotice(RunId run, RunNotice notice);

    /** Kills a run at once, and records that its result is not wanted. */
    void abandon(RunId run);

    boolean isAbandoned(RunId run);

    /** Returns the run's current usage, or nothing until the job has been set up. */
    Optional<UsageSample> sample(RunId run);

    Optional<Ended> result(RunId run);

    void remove(RunId run);
}
