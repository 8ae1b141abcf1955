package org.partita.server.accounting.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Node;
import org.partita.core.error.InputLimit;
import org.partita.core.report.ReportColumn;
import org.partita.core.report.ReportTable;
import org.partita.core.state.ClaimedIdleTime;
import org.partita.server.http.RestParameter;
import org.partita.server.store.QueryPool;

/**
 * Reports what every CPU-hour of the installed machine was used for. Whatever is not otherwise accounted for was idle.
 */
record MachineReport(QueryPool queryPool, NodeHoursQuery times) implements ReportGenerator {
    private static final RestParameter<String> BY = RestParameter.of(
            "by", AttributeType.matching("partition", "(?i)\\s*partition\\s*"), "Give each partition rows of its own");
    /** A row that crosses the boundary of a period is divided in proportion to time. */
    private static final String CLAIMED_IDLE_SQL = """
            SELECT period - 1, %s, cause, CASE WHEN $4 THEN groupname END,
                sum(cpu_seconds::float8 * (least(ended, ($1)[period + 1]) - greatest(started, ($1)[period])) / (ended - started)) / 3600
            FROM (
                SELECT *, generate_series(width_bucket(greatest(started, $2), $1::int8[]), width_bucket(least(ended, $3) - 1, $1)) AS period
                FROM partita.held_time WHERE quarter > $2::int8 - %d AND quarter < $3 AND ended > $2 AND started < $3
            ) spread
            GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC, 4 LIMIT $5""";

    private record ClaimedIdleHours(
            NodeHoursQuery.Bucket bucket,
            String cause,
            @Nullable String group,
            double hours) {}

    private record StateRow(
            NodeHoursQuery.Bucket bucket,
            String state,
            @Nullable String group,
            double hours,
            double of) {}

    @Override
    public String kind() {
        return "machine";
    }

    @Override
    public String summary() {
        return "Every CPU-hour: busy, held for a top job, reserved, idle, asleep, offline or down";
    }

    @Override
    public List<RestParameter<?>> parameters() {
        return List.of(BY, ReportRequest.PER);
    }

    @Override
    public Future<ReportTable> generate(ReportRequest reportRequest) {
        ReportPeriods periods = reportRequest.periods(reportRequest.find(ReportRequest.PER));
        NodeHoursQuery.Grouping grouping = reportRequest.find(BY).isPresent()
                ? NodeHoursQuery.Grouping.PARTITION
                : NodeHoursQuery.Grouping.MACHINE;
        ReportTableBuilder<StateRow> reportTableBuilder = new ReportTableBuilder<StateRow>(kind(), periods)
                .period(stateRow -> stateRow.bucket().period());
        if (grouping == NodeHoursQuery.Grouping.PARTITION) {
            reportTableBuilder.text(
                    grouping.text(), stateRow -> stateRow.bucket().key());
        }
        reportTableBuilder
                .text("state", StateRow::state)
                .text("group", StateRow::group)
                .number("hours", ReportColumn.Unit.HOURS, StateRow::hours)
                .number("share", ReportColumn.Unit.PERCENT, stateRow -> 100 * stateRow.hours() / stateRow.of());
        Future<NavigableMap<NodeHoursQuery.Bucket, NodeHours>> spent = times.query(periods, grouping, Optional.empty());
        return queryClaimedIdle(periods, grouping, reportRequest.onlyUser().isEmpty())
                .compose(claimed -> spent.map(all -> reportTableBuilder.build(all.entrySet().stream()
                        .filter(each -> each.getValue().cpuHours() > 0)
                        .flatMap(each ->
                                lines(each.getKey(), each.getValue(), claimed.getOrDefault(each.getKey(), List.of()))
                                        .stream())
                        .toList())));
    }

    private Future<Map<NodeHoursQuery.Bucket, List<ClaimedIdleHours>>> queryClaimedIdle(
            ReportPeriods periods, NodeHoursQuery.Grouping grouping, boolean byGroup) {
        return queryPool
                .list(
                        CLAIMED_IDLE_SQL.formatted(grouping.column(), ClaimedIdleTime.QUARTER_HOUR_SECONDS),
                        Tuple.of(
                                periods.boundsArray(),
                                periods.from(),
                                periods.to(),
                                byGroup,
                                InputLimit.REPORT_ROWS.max() + 1),
                        row -> new ClaimedIdleHours(
                                new NodeHoursQuery.Bucket(row.getInteger(0), row.getString(1)),
                                row.getString(2),
                                row.getString(3),
                                row.getDouble(4)))
                .map(rows -> ReportTableBuilder.requireWithinRowLimit(rows).stream()
                        .collect(Collectors.groupingBy(ClaimedIdleHours::bucket)));
    }

    private static List<StateRow> lines(NodeHoursQuery.Bucket bucket, NodeHours spent, List<ClaimedIdleHours> claimed) {
        double all = spent.cpuHours();
        double unused = spent.unusedCpuHours(Node.Condition.UP);
        double claimedHours =
                claimed.stream().mapToDouble(ClaimedIdleHours::hours).sum();
        // Time kept idle for top jobs and reservations is measured separately from the runs, and may differ from them
        // by a second at each change.
        double scale = claimedHours > unused ? unused / claimedHours : 1;
        List<StateRow> lines = new ArrayList<>(List.of(new StateRow(bucket, "busy", null, spent.busyCpuHours(), all)));
        for (ClaimedIdleTime.Cause cause : ClaimedIdleTime.Cause.values()) {
            List<StateRow> groups = claimed.stream()
                    .filter(each -> each.cause().equals(cause.text()))
                    .map(each -> new StateRow(bucket, each.cause(), each.group(), scale * each.hours(), all))
                    .toList();
            lines.addAll(groups.isEmpty() ? List.of(new StateRow(bucket, cause.text(), null, 0, all)) : groups);
        }
        lines.add(new StateRow(bucket, "idle", null, Math.max(0, unused - claimedHours), all));
        Stream.of(Node.Condition.ASLEEP, Node.Condition.OFFLINE, Node.Condition.DOWN)
                .forEach(
                        state -> lines.add(new StateRow(bucket, state.text(), null, spent.unusedCpuHours(state), all)));
        return lines;
    }
}
