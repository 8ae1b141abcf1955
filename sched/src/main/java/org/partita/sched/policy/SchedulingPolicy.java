package org.partita.sched.policy;

import java.util.List;
import java.util.Optional;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.formula.Formula;
import org.partita.core.policy.FairshareTreeSpec;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PreemptLevels;
import org.partita.core.policy.PreemptOrder;
import org.partita.core.policy.PrimeTimeSetting;
import org.partita.core.policy.SortKey;

/**
 * The policy in force for one scheduler, either in prime time or outside it.
 *
 * @param backfillDepth how many blocked jobs become top jobs, for the queues that do not set their own
 * @param groupKeys the resources that define placement sets, for the queues that do not set their own
 */
public record SchedulingPolicy(
        Settings settings,
        Ordering ordering,
        FairshareTreeSpec tree,
        boolean strictOrdering,
        int backfillDepth,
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

    public static SchedulingPolicy of(Server server, Sched sched, boolean prime) {
        Settings own = sched.settings();
        return new SchedulingPolicy(
                own,
                new Ordering(
                        PrimeTimeSetting.value(own, PolicyAttributes.BY_QUEUE, prime),
                        PrimeTimeSetting.value(own, PolicyAttributes.ROUND_ROBIN, prime),
                        PrimeTimeSetting.value(own, PolicyAttributes.INTERLEAVE_ARRAYS, prime),
                        inherited(server, own, PolicyAttributes.JOB_SORT_FORMULA),
                        own.find(PolicyAttributes.FORMULA_THRESHOLD),
                        PrimeTimeSetting.value(own, PolicyAttributes.FAIR_SHARE, prime),
                        own.get(PolicyAttributes.ENFORCE_NO_SHARES),
                        own.find(PolicyAttributes.JOB_SORT_KEY)
                                .map(keys -> keys.during(prime))
                                .orElse(List.of()),
                        own.get(PolicyAttributes.POLICY) == PolicyAttributes.OrderPolicy.RESPONSIVE,
                        own.get(PolicyAttributes.RESPONSIVE_MAX_WAIT)),
                own.find(PolicyAttributes.RESOURCE_GROUP).orElse(FairshareTreeSpec.EMPTY),
                PrimeTimeSetting.value(own, PolicyAttributes.STRICT_ORDERING, prime),
                inherited(server, own, PolicyAttributes.BACKFILL_DEPTH)
                        .orElseThrow()
                        .intValue(),
                own.get(PolicyAttributes.BACKFILL_ORDER) == PolicyAttributes.BackfillOrder.SHORTEST,
                own.get(PolicyAttributes.NODE_SORT_KEY).during(prime),
                inherited(server, own, PolicyAttributes.NODE_GROUP_ENABLE).orElseThrow(),
                inherited(server, own, PolicyAttributes.NODE_GROUP_KEY).orElse(List.of()),
                new Preemption(
                        PrimeTimeSetting.value(own, PolicyAttributes.PREEMPTIVE, prime),
                        own.get(PolicyAttributes.PREEMPT_QUEUE_PRIO),
                        own.get(PolicyAttributes.PREEMPT_PRIO),
                        own.get(PolicyAttributes.PREEMPT_ORDER),
                        own.get(PolicyAttributes.PREEMPT_SORT) == PolicyAttributes.VictimOrder.MIN_TIME_SINCE_START,
                        own.get(PolicyAttributes.ENFORCE_RESUMPTION)));
    }

    /** Returns whether the order of jobs, or the choice of victims, can change through the passing of time alone. */
    public boolean isTimeDependent() {
        return ordering.fairShare()
                || ordering.responsive()
                || ordering.formula().isPresent()
                || preemption.levels().uses(PreemptLevels.Trait.FAIRSHARE)
                || preemption.methods().stages().size() > 1;
    }

    private static <T> Optional<T> inherited(Server server, Settings own, Attribute<T> attribute) {
        return own.find(attribute)
                .or(() -> server.settings().find(attribute))
                .or(() -> PolicyAttributes.INHERITED_DEFAULTS.find(attribute));
    }
}
