package org.partita.sched.order;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;
import org.partita.core.policy.PreemptLevels;
import org.partita.core.policy.PreemptLevels.Trait;
import org.partita.core.policy.SortKey;
import org.partita.sched.policy.SchedulingPolicy;
import org.partita.sched.timeline.TrackedRunLimit;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/** Computes the preemption levels of jobs, taking into account what the pass has started so far. */
public final class PreemptionLevelResolver {
    private final PassContext context;
    private final SchedulingPolicy.Preemption policy;
    private final FairshareProjection shares;
    private final boolean inUse;
    private final boolean byFairshare;
    private final boolean bySoftLimits;
    private final int normalIndex;

    PreemptionLevelResolver(PassContext context, FairshareProjection shares) {
        this.context = context;
        this.shares = shares;
        policy = context.policy().preemption();
        inUse = policy.enabled()
                || context.policy().ordering().keys().stream()
                        .anyMatch(key -> key.name().equals(SortKey.PREEMPT_PRIORITY));
        byFairshare = inUse && policy.levels().uses(Trait.FAIRSHARE);
        bySoftLimits = inUse
                && (policy.levels().uses(Trait.QUEUE_SOFTLIMITS)
                        || policy.levels().uses(Trait.SERVER_SOFTLIMITS));
        normalIndex = policy.levels().levelOf(Set.of());
    }

    /**
     * A waiting job counts as over a soft limit if it would be over it once started. Otherwise it could preempt a job
     * and then be preempted in turn.
     */
    public PreemptionLevel ofWaiting(JobRequirements requirements, Job job) {
        return of(job, requirements.queuePriority(), requirements.demand().limitUses(), 1);
    }

    public PreemptionLevel ofRunning(Job job) {
        return of(
                job,
                context.state().queueOf(job).priority(),
                bySoftLimits ? context.timeline().limitUsesOf(job) : List.of(),
                0);
    }

    /** Whether any job could be below this level. */
    public boolean mayPreempt(PreemptionLevel level) {
        return policy.enabled()
                && (level.index()
                                < Math.max(normalIndex, policy.levels().levels().size() - 1)
                        || isExpress(level.index()));
    }

    boolean changesWithStarts() {
        return byFairshare || bySoftLimits;
    }

    String name(PreemptionLevel level) {
        return PreemptLevels.name(policy.levels().traitsOf(level.index()));
    }

    private PreemptionLevel of(Job job, long queuePriority, List<TrackedRunLimit.LimitUse> limitUses, int uncounted) {
        if (!inUse) {
            return PreemptionLevel.SINGLE_LEVEL;
        }
        if (!changesWithStarts() && queuePriority < policy.expressPriority()) {
            return new PreemptionLevel(normalIndex, 0);
        }
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (queuePriority >= policy.expressPriority()) {
            traits.add(Trait.EXPRESS_QUEUE);
        }
        if (byFairshare && shares.projected(job).isOverTarget()) {
            traits.add(Trait.FAIRSHARE);
        }
        for (TrackedRunLimit.LimitUse limitUse : limitUses) {
            Quota quota = limitUse.limit().quota();
            if (quota.family() == LimitKind.RUN_SOFT
                    && uncounted * limitUse.amount()
                            > quota.maxAmount() - limitUse.limit().inUse()) {
                traits.add(quota.queue() == null ? Trait.SERVER_SOFTLIMITS : Trait.QUEUE_SOFTLIMITS);
            }
        }
        int index = policy.levels().levelOf(traits);
        return new PreemptionLevel(index, isExpress(index) ? queuePriority : 0);
    }

    private boolean isExpress(int index) {
        return policy.levels().traitsOf(index).contains(Trait.EXPRESS_QUEUE);
    }
}
