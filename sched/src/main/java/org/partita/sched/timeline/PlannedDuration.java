package org.partita.sched.timeline;

import org.partita.core.job.Job;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;

/**
 * How long a job has yet to run.
 *
 * @param seconds the duration to plan with, which follows its soft_walltime if it has one
 * @param isKnown false if the job gives no walltime, and five years are assumed
 * @param maxSeconds the time until its walltime runs out
 */
public record PlannedDuration(long seconds, boolean isKnown, long maxSeconds) {

    public static PlannedDuration exactly(long seconds) {
        return new PlannedDuration(Math.max(1, seconds), true, Math.max(1, seconds));
    }

    /** Returns a job's remaining duration. For a shrink-to-fit job that has yet to start, that is its min_walltime. */
    public static PlannedDuration of(Job job, long now) {
        ResourceRequest request = job.request();
        if (job.isPending() && request.isShrinkToFit()) {
            return exactly(request.seconds(BuiltInResources.MIN_WALLTIME).orElseThrow());
        }
        long used = job.activeRun().map(run -> run.secondsRun(now)).orElse(0L);
        long walltime = request.walltimeOrDefault();
        long soft = request.seconds(BuiltInResources.SOFT_WALLTIME).orElse(0);
        // Each time that a job exceeds its soft_walltime, the plan is extended by another soft_walltime.
        long planned = soft > 0 ? Math.min(walltime, (used / soft + 1) * soft) : walltime;
        return new PlannedDuration(
                Math.max(1, planned - used),
                soft > 0 || request.walltimeSeconds().isPresent(),
                Math.max(1, walltime - used));
    }

    /** Returns this duration with the soft_walltime ignored. */
    public PlannedDuration withHardWalltime() {
        return new PlannedDuration(maxSeconds, maxSeconds < ResourceRequest.FIVE_YEARS / 2, maxSeconds);
    }
}
