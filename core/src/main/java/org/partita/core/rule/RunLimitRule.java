package org.partita.core.rule;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitKind;
import org.partita.core.state.ClusterState;

/** A job must stay within max_run and max_run_res. The planner tracks each limit on its timeline, like a resource. */
final class RunLimitRule implements StartRule {
    @Override
    public Optional<Reason> check(ClusterState state, Job job, long now) {
        return state.quotas()
                .exceededBy(LimitKind.RUN, job)
                .map(quota -> new Reason.OverLimit(quota, state.quotas().inUse(quota)));
    }

    @Override
    public Kind kind() {
        return Kind.PLANNED;
    }

    @Override
    public boolean appliesToQrun(ClusterState state, Job job) {
        return false;
    }
}
