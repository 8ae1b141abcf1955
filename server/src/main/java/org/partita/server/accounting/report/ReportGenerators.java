package org.partita.server.accounting.report;

import java.util.List;
import org.partita.server.store.QueryPool;

/** Lists the generators of every kind of report. */
public final class ReportGenerators {
    private ReportGenerators() {}

    public static List<ReportGenerator> all(QueryPool queryPool) {
        ResourceHoursQuery resourceHoursQuery = new ResourceHoursQuery(queryPool);
        NodeHoursQuery times = new NodeHoursQuery(queryPool);
        return List.of(
                new UsageReport(resourceHoursQuery, new InstalledCapacityQuery(queryPool)),
                new MachineReport(queryPool, times),
                new NodesReport(queryPool, times),
                new JobsReport(queryPool),
                new FairshareReport(resourceHoursQuery));
    }
}
