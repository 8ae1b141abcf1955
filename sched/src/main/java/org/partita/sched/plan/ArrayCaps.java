package org.partita.sched.plan;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.fit.ArrayFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;
import org.partita.sched.view.Line;

/** Holds each array to its max_run_subjobs during one pass. */
final class ArrayCaps implements Gate {
    private final ClusterState state;
    private final Map<Long, Integer> started = new HashMap<>();

    ArrayCaps(ClusterState state) {
        this.state = state;
    }

    @Override
    public Optional<Reason> bars(Line line) {
        return ArrayFit.check(
                state,
                line.first(),
                started.getOrDefault(JobIds.numberOf(line.first().id()), 0));
    }

    @Override
    public void started(Job job) {
        if (job.isSubjob() && job.isPending()) {
            started.merge(JobIds.numberOf(job.id()), 1, Integer::sum);
        }
    }
}
