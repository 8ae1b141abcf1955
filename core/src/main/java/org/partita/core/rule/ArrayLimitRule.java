package org.partita.core.rule;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;

/** An array runs no more subjobs at once than its max_run_subjobs. */
final class ArrayLimitRule implements StartRule {
    @Override
    public Optional<Reason> check(ClusterState state, Job job, long now) {
        return whyFull(state, job, 0);
    }

    @Override
    public StartGate gate(ClusterState state, long now) {
        Map<Long, Integer> startsByArray = new HashMap<>();
        return new StartGate() {
            @Override
            public Optional<Reason> blockingReason(JobClass jobClass, Job job) {
                return whyFull(state, job, startsByArray.getOrDefault(JobIds.numberOf(job.id()), 0));
            }

            @Override
            public void recordStart(Job job) {
                if (job.isSubjob() && job.isPending()) {
                    startsByArray.merge(JobIds.numberOf(job.id()), 1, Integer::sum);
                }
            }
        };
    }

    @Override
    public Kind kind() {
        return Kind.TEMPORARY;
    }

    @Override
    public boolean appliesToQrun(ClusterState state, Job job) {
        return false;
    }

    /** Returns a reason if the job's array is at its limit once {@code starting} more of its subjobs have started. */
    static Optional<Reason> whyFull(ClusterState state, Job job, int starting) {
        if (!job.isSubjob() && !job.isArray()) {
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
