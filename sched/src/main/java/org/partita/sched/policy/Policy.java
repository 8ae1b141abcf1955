package org.partita.sched.policy;

import java.util.List;
import java.util.Optional;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.formula.Formula;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PreemptLevels;
import org.partita.core.policy.PreemptOrder;
import org.partita.core.policy.ShareTree;
import org.partita.core.policy.SortKey;
import org.partita.core.policy.Timed;

/**
 * The policy in force for one scheduler, in prime time or outside it.
 *
 * @param depth how many blocked jobs become top jobs, for the queues that do not say
 * @param groupKeys the resources that make placement sets, for the queues that do not say
 */
public record Policy(
        Settings settings,
        Ordering ordering,
        ShareTree tree,
        boolean strict,
        int depth,
        boolean backfillsShortest,
        List<SortKey> nodeKeys,
        boolean groupsNodes,
        List<String> groupKeys,
        Preemption preemption) {
    /** What decides the order of jobs. */
    public record Ordering(
            boolean byQueue,
            boolean roundRobin,
            boolean interleavesArrays,
            Optional<Formula> formula,
            Optional<Double> threshold,
            boolean fairShare,
            boolean enforcesShares,
            List<SortKey> keys,
            boolean responsive,
            long maxWait) {}

    /** Who may preempt whom, and how. */
    public record Preemption(
            boolean enabled,
            long expressPriority,
            PreemptLevels levels,
            PreemptOrder methods,
            boolean newestFirst,
            boolean booksSuspended) {}

    public static Policy of(Server server, Sched sched, boolean prime) {
        Settings own = sched.settings();
        return new Policy(
                own,
                new Ordering(
                        Timed.value(own, PolicyAttributes.BY_QUEUE, prime),
                        Timed.value(own, PolicyAttributes.ROUND_ROBIN, prime),
                        Timed.value(own, PolicyAttributes.INTERLEAVE_ARRAYS, prime),
                        inherited(server, own, PolicyAttributes.JOB_SORT_FORMULA),
                        own.find(PolicyAttributes.FORMULA_THRESHOLD),
                        Timed.value(own, PolicyAttributes.FAIR_SHARE, prime),
                        own.get(PolicyAttributes.ENFORCE_NO_SHARES),
                        own.find(PolicyAttributes.JOB_SORT_KEY)
                                .map(keys -> keys.during(prime))
                                .orElse(List.of()),
                        own.get(PolicyAttributes.POLICY) == PolicyAttributes.Order.RESPONSIVE,
                        own.get(PolicyAttributes.RESPONSIVE_MAX_WAIT)),
                own.find(PolicyAttributes.RESOURCE_GROUP).orElse(ShareTree.EMPTY),
                Timed.value(own, PolicyAttributes.STRICT_ORDERING, prime),
                inherited(server, own, PolicyAttributes.BACKFILL_DEPTH)
                        .orElseThrow()
                        .intValue(),
                own.get(PolicyAttributes.BACKFILL_ORDER) == PolicyAttributes.BackfillOrder.SHORTEST,
                own.get(PolicyAttributes.NODE_SORT_KEY).during(prime),
                inherited(server, own, PolicyAttributes.NODE_GROUP_ENABLE).orElseThrow(),
                inherited(server, own, PolicyAttributes.NODE_GROUP_KEY).orElse(List.of()),
                new Preemption(
                        Timed.value(own, PolicyAttributes.PREEMPTIVE, prime),
                        own.get(PolicyAttributes.PREEMPT_QUEUE_PRIO),
                        own.get(PolicyAttributes.PREEMPT_PRIO),
                        own.get(PolicyAttributes.PREEMPT_ORDER),
                        own.get(PolicyAttributes.PREEMPT_SORT) == PolicyAttributes.VictimOrder.MIN_TIME_SINCE_START,
                        own.get(PolicyAttributes.ENFORCE_RESUMPTION)));
    }

    /** Whether the order of jobs, or the choice of victims, can change while nothing happens. */
    public boolean driftsWithTime() {
        return ordering.fairShare()
                || ordering.responsive()
                || ordering.formula().isPresent()
                || preemption.levels().uses(PreemptLevels.Trait.FAIRSHARE)
                || preemption.methods().stages().size() > 1;
    }

    private static <T> Optional<T> inherited(Server server, Settings own, Attribute<T> attribute) {
        return own.find(attribute)
                .or(() -> server.settings().find(attribute))
                .or(() -> PolicyAttributes.LAST_RESORT.find(attribute));
    }
}
