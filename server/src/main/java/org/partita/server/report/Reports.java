package org.partita.server.report;

import java.util.List;
import org.partita.server.store.Queries;

/** Every kind of report. */
public final class Reports {
    private Reports() {}

    public static List<Reporter> all(Queries queries) {
        Occupancy occupancy = new Occupancy(queries);
        NodeTimes times = new NodeTimes(queries);
        return List.of(
                new UsageReport(occupancy, new Installed(queries)),
                new MachineReport(queries, times),
                new NodesReport(queries, times),
                new JobsReport(queries),
                new FairshareReport(occupancy));
    }
}
