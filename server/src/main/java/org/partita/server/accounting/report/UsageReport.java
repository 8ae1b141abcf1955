package org.partita.server.accounting.report;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.partita.core.report.ReportColumn;
import org.partita.core.report.ReportTable;
import org.partita.server.http.RestParameter;

/** Reports how many resource-hours each user, group or other key used. */
record UsageReport(ResourceHoursQuery resourceHoursQuery, InstalledCapacityQuery installedCapacityQuery)
        implements ReportGenerator {
    @Override
    public String kind() {
        return "usage";
    }

    @Override
    public String summary() {
        return "Resource-hours, and their share of the installed machine";
    }

    @Override
    public List<RestParameter<?>> parameters() {
        return List.of(ReportGroupKey.BY, ReportRequest.PER, ReportResource.RESOURCE);
    }

    @Override
    public Future<ReportTable> generate(ReportRequest reportRequest) {
        ReportGroupKey by = reportRequest.find(ReportGroupKey.BY).orElse(ReportGroupKey.USER);
        ReportPeriods periods = reportRequest.periods(reportRequest.find(ReportRequest.PER));
        ReportResource reportResource = ReportResource.of(reportRequest);
        Map<ReportGroupKey, String> only = reportRequest
                .onlyUser()
                .map(user -> Map.of(ReportGroupKey.USER, user))
                .orElse(Map.of());
        return installedCapacityQuery
                .hours(periods, reportResource)
                .compose(machine -> resourceHoursQuery
                        .sums(periods, List.of(by.column()), reportResource, only)
                        .map(
                                new ReportTableBuilder<ResourceHoursQuery.Sum>(kind(), periods)
                                        .period(ResourceHoursQuery.Sum::period)
                                        .text(by.text(), sum -> sum.keys().get(0))
                                        .userColumn(reportRequest.onlyUser())
                                        .number("hours", ReportColumn.Unit.HOURS, ResourceHoursQuery.Sum::hours)
                                        .number(
                                                "share",
                                                ReportColumn.Unit.PERCENT,
                                                sum -> 100
                                                        * sum.hours()
                                                        / machine.getOrDefault(sum.period(), Double.NaN))
                                        .number(
                                                "charged_hours",
                                                ReportColumn.Unit.HOURS,
                                                sum -> sum.hours() - sum.free())
                                        .number("free_hours", ReportColumn.Unit.HOURS, ResourceHoursQuery.Sum::free)
                                        .number("rated_hours", ReportColumn.Unit.HOURS, ResourceHoursQuery.Sum::rated)
                                        .number(
                                                "borrowed_hours",
                                                ReportColumn.Unit.HOURS,
                                                ResourceHoursQuery.Sum::borrowed)::build));
    }
}
