package org.partita.mom.run;

import java.util.List;
import java.util.Optional;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Sample;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Notice;
import org.partita.core.wire.Pace;

/** The part of a node that outlives its mom: the record of each run, and the shepherds that execute them. */
public interface Shepherds {
    /** Every run on record. */
    List<RunId> recorded();

    /**
     * Puts a run on record, and starts nothing.
     *
     * @throws CannotStart if it is not on record afterwards
     */
    void record(Launch launch);

    /**
     * Has a recorded run seen through to its result, starting it only if it has never started. {@link Mom#shepherdLeft}
     * follows, once for each call.
     */
    void tend(RunId run);

    /** Ends a run with SIGTERM and, after its delay, SIGKILL. One that is to be requeued stages nothing out. */
    void stop(RunId run, boolean requeue);

    /** Stops a run's processes and its clock, or lets them go on. */
    void pause(RunId run, Pace pace);

    void pass(RunId run, Notice notice);

    /** Kills a run at once, and notes that nobody wants its result. */
    void abandon(RunId run);

    boolean isAbandoned(RunId run);

    /** Nothing until the job has been set up. */
    Optional<Sample> sample(RunId run);

    Optional<Ended> result(RunId run);

    void remove(RunId run);
}
