package org.partita.sched.order;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.fairshare.FairshareNode;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.core.fairshare.UsageFormula;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.policy.FairshareTreeSpec;
import org.partita.core.policy.PolicyAttributes;
import org.partita.sched.timeline.PlannedDuration;
import org.partita.sched.view.PassContext;

/**
 * The fairshare tree during one pass, both as it was at the start and with the pass's starts added. It is computed
 * lazily, only if the policy needs it.
 */
final class FairshareProjection {
    /** The run time that is assumed for a job without a walltime, for the rest of the pass that starts it. */
    private static final long ASSUMED_SECONDS = 3600;

    private record Trees(UsageFormula usageFormula, FairshareTree atStart, FairshareTree projected) {}

    private final PassContext context;
    private @Nullable Trees trees;

    FairshareProjection(PassContext context) {
        this.context = context;
    }

    FairshareNode atStart(Job job) {
        return trees().atStart().of(trees().usageFormula().entity().of(job));
    }

    /** Returns a job's share with the jobs that this pass has started or booked counted at their full walltimes. */
    FairshareNode projected(Job job) {
        return trees().projected().of(trees().usageFormula().entity().of(job));
    }

    /** Counts a job that the pass starts, or plans as a top job. */
    void addProjectedUsage(Job job, PlannedDuration duration, Supplier<ChargeBasis> charge) {
        if (trees != null) {
            long seconds = duration.isKnown() ? duration.seconds() : ASSUMED_SECONDS;
            ChargeBasis held = charge.get();
            projected(job)
                    .addUsage(trees.usageFormula()
                            .price(
                                    job,
                                    held,
                                    seconds,
                                    held.cpuSeconds(job.request().resources(), (double) seconds)));
        }
    }

    private Trees trees() {
        if (trees == null) {
            FairshareUsage fairshareUsage = FairshareUsage.of(context.state(), context.sched(), context.now());
            Map<String, Double> usage = fairshareUsage.usage();
            // Every entity with a waiting job is added up front, since adding one later would change the shares within
            // "unknown".
            context.classQueues()
                    .forEach(classQueue -> usage.putIfAbsent(
                            fairshareUsage.usageFormula().entity().of(classQueue.first()), FairshareUsage.MIN_USAGE));
            FairshareTreeSpec tree = context.policy().tree();
            int unknownShares = context.policy()
                    .settings()
                    .get(PolicyAttributes.UNKNOWN_SHARES)
                    .intValue();
            trees = new Trees(
                    fairshareUsage.usageFormula(),
                    new FairshareTree(tree, unknownShares, usage),
                    new FairshareTree(tree, unknownShares, usage));
        }
        return trees;
    }
}
