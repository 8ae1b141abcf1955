package org.partita.core.rule;

import org.jspecify.annotations.Nullable;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitEntity;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;

/** Tells whether a job is blocked by limits that its owner has reached. Such a job accrues no eligible_time. */
public final class OwnerLimits {
    private OwnerLimits() {}

    public static boolean isBlocked(ClusterState state, Job job) {
        if (!job.isPending()) {
            return false;
        }
        for (Quota quota : state.quotas().applyingTo(LimitKind.RUN, job)) {
            long taken = quota.takenBy(job);
            if (isOwnerLimit(quota)
                    && taken > 0
                    && taken > quota.maxAmount() - state.quotas().inUse(quota)) {
                return true;
            }
        }
        return ArrayLimitRule.whyFull(state, job, 0).isPresent();
    }

    /**
     * Whether a reason from a scheduler pass is an owner's limit. A pass also knows about budgets and its own starts,
     * but reports only the first thing that blocks a job.
     */
    public static boolean isCauseOf(@Nullable Reason reason) {
        return reason instanceof Reason.OverBudget
                || reason instanceof Reason.ArrayFull
                || (reason instanceof Reason.OverLimit over && isOwnerLimit(over.quota()));
    }

    /** As in PBS, a limit on all jobs together is not held against any one user. */
    private static boolean isOwnerLimit(Quota quota) {
        return !quota.holder().equals(LimitEntity.EVERYONE);
    }
}
