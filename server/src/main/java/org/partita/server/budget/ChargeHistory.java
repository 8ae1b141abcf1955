package org.partita.server.budget;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.partita.core.cluster.Budget;
import org.partita.core.job.ChargeBasis;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Resources;

/** What has been used in a budget's present period. */
public interface ChargeHistory {
    /**
     * Runs, or stretches of reservations, of one holder that are alike.
     *
     * @param count below 0 for refunds
     * @param seconds the mean of their lengths
     * @param cpuSeconds the mean of their CPU times; infinite where every CPU counts as busy
     */
    record Used(String holder, Resources asked, ChargeBasis charge, long count, double seconds, double cpuSeconds) {}

    /**
     * All of it as of one moment. Each map is by the holder's name.
     *
     * @param waits the time that those runs waited for other jobs
     * @param drained the CPU-seconds that were held idle for top jobs
     * @param spent what the budget had been charged by then
     */
    record Snapshot(
            List<Used> runs,
            List<Used> waits,
            List<Used> reserved,
            Map<String, Double> drained,
            Map<String, Double> spent) {}

    Future<Snapshot> of(Budget budget, Catalog catalog);
}
