package org.partita.server.accounting;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.partita.core.cluster.Budget;
import org.partita.core.job.ChargeBasis;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;

/** Reads what has been used in a budget's current period. */
public interface ChargeHistory {
    /**
     * A group of similar runs, or reservation intervals, of one user, group or project.
     *
     * @param count the size of the group, negative for refunds
     * @param seconds their mean length
     * @param cpuSeconds their mean CPU time, or infinity where every CPU counts as busy
     */
    record UsageGroup(
            String entity, Resources requested, ChargeBasis charge, long count, double seconds, double cpuSeconds) {}

    /**
     * All usage as of one moment. Each map is keyed by the name of the user, group or project.
     *
     * @param waits the time that those runs spent waiting for other jobs
     * @param drained the CPU-seconds that were kept idle for top jobs
     * @param spent what the budget had been charged by that moment
     */
    record Snapshot(
            List<UsageGroup> runs,
            List<UsageGroup> waits,
            List<UsageGroup> reserved,
            Map<String, Double> drained,
            Map<String, Double> spent) {}

    Future<Snapshot> snapshot(Budget budget, ResourceCatalog catalog);
}
