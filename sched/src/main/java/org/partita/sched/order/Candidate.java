package org.partita.sched.order;

import org.partita.core.job.Job;
import org.partita.sched.view.ArrayInterleaving;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.JobRequirements;

/**
 * The next job of a job class that a pass will consider, with the values by which it is sorted.
 *
 * @param requirements those of its class, unless a budget restricts it to some nodes
 * @param demoted whether an exhausted budget puts it behind all other jobs
 * @param queueLastStart when a job of its queue last started, under round_robin
 * @param arrayPosition its position among jobs of equal priority, under interleave_arrays
 * @param score its job_sort_formula value
 * @param predictedSeconds how long it is expected to run, under policy=responsive
 */
public record Candidate(
        JobClassQueue classQueue,
        Job job,
        JobRequirements requirements,
        boolean demoted,
        PreemptionLevel level,
        long queueLastStart,
        ArrayInterleaving.Position arrayPosition,
        double score,
        long predictedSeconds) {
    public Candidate withLevel(PreemptionLevel other) {
        return new Candidate(
                classQueue, job, requirements, demoted, other, queueLastStart, arrayPosition, score, predictedSeconds);
    }

    public Candidate withRequirements(Job shorter, JobRequirements narrower) {
        return new Candidate(
                classQueue, shorter, narrower, demoted, level, queueLastStart, arrayPosition, score, predictedSeconds);
    }

    /** Returns whether the job is a subjob that so far exists only as an index of its array. */
    public boolean isUncreatedSubjob() {
        return job.isSubjob() && classQueue.first().isArray() && job.runCount() == 0;
    }
}
