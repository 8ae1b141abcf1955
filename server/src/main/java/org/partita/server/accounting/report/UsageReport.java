package org.partita.server.accounting.report;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.report.ReportColumn.Unit;
import org.partita.core.report.ReportTable;
import org.partita.server.accounting.report.ResourceHoursQuery.Sum;

/** Reports how many resource-hours each user, group or other key used. */
record UsageReport(ResourceHoursQuery query, InstalledCapacityQuery capacity) {

    static final String KIND = "usage";

    Future<ReportTable> generate(ReportRequest request) {
        ReportGroupKey by = request.find(ReportGroupKey.BY).orElse(ReportGroupKey.USER);
        ReportPeriods periods = request.periods();
        ReportResource resource = ReportResource.of(request);
        Optional<String> user = request.onlyUser();
        Map<ReportGroupKey, String> only =
                user.map(name -> Map.of(ReportGroupKey.USER, name)).orElse(Map.of());
        return capacity.hours(periods, resource).compose(machine -> {
            ReportTableBuilder<Sum> table = new ReportTableBuilder<Sum>(KIND, periods)
                    .period(Sum::period)
                    .text(by.text(), sum -> sum.keys().get(0))
                    .userColumn(user)
                    .number("hours", Unit.HOURS, Sum::hours)
                    .number(
                            "share",
                            Unit.PERCENT,
                            sum -> 100 * sum.hours() / machine.getOrDefault(sum.period(), Double.NaN))
                    .number("charged_hours", Unit.HOURS, sum -> sum.hours() - sum.free())
                    .number("free_hours", Unit.HOURS, Sum::free)
                    .number("rated_hours", Unit.HOURS, Sum::rated)
                    .number("borrowed_hours", Unit.HOURS, Sum::borrowed);
            return query.sums(periods, List.of(by.column()), resource, only).map(table::build);
        });
    }
}
