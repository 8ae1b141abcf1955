package org.partita.core.fit;

import java.util.Optional;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;

/** Checks an array's max_run_subjobs limit. */
public final class ArrayFit {
    private ArrayFit() {}

    /**
     * Returns a reason if max_run_subjobs keeps a subjob from starting, given that {@code starting} more of its array
     * start first.
     */
    public static Optional<Reason> check(ClusterState state, Job job, int starting) {
        if (!job.isPending() || !(job.isSubjob() || job.isArray())) {
            return Optional.empty();
        }
        long array = JobIds.numberOf(job.id());
        return state.job(array)
                .orElse(job)
                .spec()
                .options()
                .find(JobAttributes.MAX_RUN_SUBJOBS)
                .filter(max -> state.childIndex().activeCount(array) + starting >= max)
                .map(Reason.ArrayFull::new);
    }
}
