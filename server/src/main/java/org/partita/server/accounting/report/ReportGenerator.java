package org.partita.server.accounting.report;

import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;
import org.partita.core.report.ReportTable;
import org.partita.server.http.RestParameter;
import org.partita.server.store.QueryPool;

/**
 * One kind of report. To serve a new kind, add it to {@link #all}.
 *
 * @param kind the KIND in "partita report KIND"
 * @param parameters what it takes besides from and to; the command's option --NAME sets the parameter NAME
 * @param table may throw a {@code Refusal}
 */
public record ReportGenerator(
        String kind,
        String summary,
        List<RestParameter<?>> parameters,
        Function<ReportRequest, Future<ReportTable>> table) {
    public static List<ReportGenerator> all(QueryPool pool) {
        ResourceHoursQuery runs = new ResourceHoursQuery(pool);
        NodeHoursQuery nodes = new NodeHoursQuery(pool);
        return List.of(
                new ReportGenerator(
                        UsageReport.KIND,
                        "Resource-hours, and their share of the installed machine",
                        List.of(ReportGroupKey.BY, ReportRequest.PER, ReportResource.RESOURCE),
                        new UsageReport(runs, new InstalledCapacityQuery(pool))::generate),
                new ReportGenerator(
                        MachineReport.KIND,
                        "Every CPU-hour: busy, held for a top job, reserved, idle, asleep, offline or down",
                        List.of(MachineReport.BY, ReportRequest.PER),
                        new MachineReport(pool, nodes)::generate),
                new ReportGenerator(
                        NodesReport.KIND,
                        "Each node's load, uptime and downtime, over time or at an instant",
                        List.of(ReportRequest.PER, NodesReport.AT, NodesReport.NODE),
                        new NodesReport(pool, nodes)::generate),
                new ReportGenerator(
                        JobsReport.KIND,
                        "Finished jobs with their waits, and what they asked for against what they used",
                        List.of(ReportGroupKey.BY, ReportRequest.PER),
                        new JobsReport(pool)::generate),
                new ReportGenerator(
                        FairshareReport.KIND,
                        "The target share of each group and entity against the share that it got",
                        List.of(FairshareReport.SCHEDULER, ReportRequest.PER, ReportResource.RESOURCE),
                        new FairshareReport(runs)::generate));
    }
}
