package org.partita.core.fit;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.limit.Family;
import org.partita.core.limit.Holder;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;

/** The limits that a job's owner has filled, behind which it gains no eligible_time. */
public final class OwnLimits {
    private OwnLimits() {}

    public static boolean holdBack(ClusterState state, Job job) {
        return job.isPending()
                && (ArrayFit.check(state, job, 0).isPresent()
                        || state.quotas().of(Family.RUN, job).stream()
                                .filter(quota -> isOwn(quota) && quota.takenBy(job) > 0)
                                .anyMatch(quota -> quota.takenBy(job)
                                        > quota.mostAmount() - state.quotas().inUse(quota)));
    }

    /** A pass's reason also knows of budgets and of its own starts, but gives only the first thing in the way. */
    public static boolean cause(@Nullable Reason reason) {
        return reason instanceof Reason.OverBudget
                || reason instanceof Reason.ArrayFull
                || (reason instanceof Reason.OverLimit over && isOwn(over.quota()));
    }

    /** As in PBS, a limit on all jobs together is no user's own doing. */
    private static boolean isOwn(Quota quota) {
        return !quota.holder().equals(Holder.EVERYONE);
    }
}
