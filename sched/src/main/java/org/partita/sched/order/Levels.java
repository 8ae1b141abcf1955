package org.partita.sched.order;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.partita.core.job.Job;
import org.partita.core.limit.Family;
import org.partita.core.limit.Quota;
import org.partita.core.policy.PreemptLevels;
import org.partita.core.policy.PreemptLevels.Trait;
import org.partita.core.policy.SortKey;
import org.partita.sched.policy.Policy;
import org.partita.sched.timeline.Allowance;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;

/** Gives jobs their levels as the pass now stands. */
public final class Levels {
    private final Board board;
    private final Policy.Preemption policy;
    private final Shares shares;
    private final boolean inUse;
    private final boolean byFairshare;
    private final boolean bySoftLimits;
    private final int normal;

    Levels(Board board, Shares shares) {
        this.board = board;
        this.shares = shares;
        policy = board.policy().preemption();
        inUse = policy.enabled()
                || board.policy().ordering().keys().stream()
                        .anyMatch(key -> key.name().equals(SortKey.PREEMPT_PRIORITY));
        byFairshare = inUse && policy.levels().uses(Trait.FAIRSHARE);
        bySoftLimits = inUse
                && (policy.levels().uses(Trait.QUEUE_SOFTLIMITS)
                        || policy.levels().uses(Trait.SERVER_SOFTLIMITS));
        normal = policy.levels().levelOf(Set.of());
    }

    /** A waiting job is over a soft limit if it would be once started. Else it could preempt, and be preempted in turn. */
    public Level ofWaiting(Ask ask, Job job) {
        return of(job, ask.queuePriority(), ask.demand().draws(), 1);
    }

    public Level ofRunning(Job job) {
        return of(
                job,
                board.state().queueOf(job).priority(),
                bySoftLimits ? board.timeline().drawsOf(job) : List.of(),
                0);
    }

    /** Whether any job could be below this level. */
    public boolean mayPreempt(Level level) {
        return policy.enabled()
                && (level.index() < Math.max(normal, policy.levels().levels().size() - 1) || isExpress(level.index()));
    }

    boolean changeWithStarts() {
        return byFairshare || bySoftLimits;
    }

    String name(Level level) {
        return PreemptLevels.name(policy.levels().traitsOf(level.index()));
    }

    private Level of(Job job, long queuePriority, List<Allowance.Draw> draws, int uncounted) {
        if (!inUse) {
            return Level.ONLY;
        }
        if (!changeWithStarts() && queuePriority < policy.expressPriority()) {
            return new Level(normal, 0);
        }
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (queuePriority >= policy.expressPriority()) {
            traits.add(Trait.EXPRESS_QUEUE);
        }
        if (byFairshare && shares.projected(job).isOverTarget()) {
            traits.add(Trait.FAIRSHARE);
        }
        for (Allowance.Draw draw : draws) {
            Quota quota = draw.allowance().quota();
            if (quota.family() == Family.RUN_SOFT
                    && uncounted * draw.amount()
                            > quota.mostAmount() - draw.allowance().inUse()) {
                traits.add(quota.queue() == null ? Trait.SERVER_SOFTLIMITS : Trait.QUEUE_SOFTLIMITS);
            }
        }
        int index = policy.levels().levelOf(traits);
        return new Level(index, isExpress(index) ? queuePriority : 0);
    }

    private boolean isExpress(int index) {
        return policy.levels().traitsOf(index).contains(Trait.EXPRESS_QUEUE);
    }
}
