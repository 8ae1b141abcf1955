package org.partita.sched.timeline;

import org.partita.core.job.Job;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;

/**
 * How long a job has yet to run.
 *
 * @param seconds what it is planned with: its soft_walltime if it has one
 * @param known false if nothing says, and five years stand in
 * @param atMost until its walltime ends it
 */
public record Length(long seconds, boolean known, long atMost) {

    public static Length exactly(long seconds) {
        return new Length(Math.max(1, seconds), true, Math.max(1, seconds));
    }

    /** For a job that shrinks to fit and has yet to start, the least that it accepts. */
    public static Length of(Job job, long now) {
        Request request = job.request();
        if (job.isPending() && request.shrinksToFit()) {
            return exactly(request.seconds(BuiltIn.MIN_WALLTIME).orElseThrow());
        }
        long used = job.activeRun().map(run -> run.secondsRun(now)).orElse(0L);
        long walltime = request.longestSeconds();
        long soft = request.seconds(BuiltIn.SOFT_WALLTIME).orElse(0);
        // A job that outruns its soft_walltime is given as much again.
        long planned = soft > 0 ? Math.min(walltime, (used / soft + 1) * soft) : walltime;
        return new Length(
                Math.max(1, planned - used),
                soft > 0 || request.walltimeSeconds().isPresent(),
                Math.max(1, walltime - used));
    }

    /** The same without the soft_walltime. */
    public Length hard() {
        return new Length(atMost, atMost < Request.FIVE_YEARS / 2, atMost);
    }
}
