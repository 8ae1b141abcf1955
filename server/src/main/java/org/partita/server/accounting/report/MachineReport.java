package org.partita.server.accounting.report;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Node;
import org.partita.core.report.ReportColumn.Unit;
import org.partita.core.report.ReportTable;
import org.partita.core.state.ClaimedIdleTime;
import org.partita.server.accounting.report.NodeHoursQuery.Bucket;
import org.partita.server.accounting.report.NodeHoursQuery.Grouping;
import org.partita.server.http.RestParameter;
import org.partita.server.store.QueryPool;

/**
 * Reports what every CPU-hour of the installed machine was used for. Whatever is not otherwise accounted for was idle.
 */
record MachineReport(QueryPool pool, NodeHoursQuery times) {
    static final String KIND = "machine";
    static final RestParameter<String> BY = RestParameter.of(
            "by", AttributeType.matching("partition", "(?i)\\s*partition\\s*"), "Give each partition rows of its own");
    /** A row that crosses the boundary of a period is divided in proportion to time. */
    private static final String CLAIMED_IDLE_SQL = """
            SELECT period - 1, %s, cause, CASE WHEN $5 THEN groupname END,
                sum(cpu_seconds::float8 * (least(ended, ($1)[period + 1]) - greatest(started, ($1)[period])) / (ended - started)) / 3600
            FROM (
                SELECT *, generate_series(width_bucket(greatest(started, $2), $1::int8[]), width_bucket(least(ended, $3) - 1, $1)) AS period
                FROM partita.held_time WHERE quarter > $2::int8 - %d AND quarter < $3 AND ended > $2 AND started < $3
            ) spread
            GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC, 4 LIMIT $4""";

    private record ClaimedIdleHours(
            Bucket bucket, String cause, @Nullable String group, double hours) {}

    private record StateRow(
            Bucket bucket, String state, @Nullable String group, double hours, double of) {}

    Future<ReportTable> generate(ReportRequest request) {
        ReportPeriods periods = request.periods();
        Grouping grouping = request.find(BY).isPresent() ? Grouping.PARTITION : Grouping.MACHINE;
        ReportTableBuilder<StateRow> table = new ReportTableBuilder<StateRow>(KIND, periods)
                .period(row -> row.bucket().period());
        if (grouping == Grouping.PARTITION) {
            table.text(grouping.text(), row -> row.bucket().key());
        }
        table.text("state", StateRow::state)
                .text("group", StateRow::group)
                .number("hours", Unit.HOURS, StateRow::hours)
                .number("share", Unit.PERCENT, row -> 100 * row.hours() / row.of());
        Future<NavigableMap<Bucket, NodeHours>> spent = times.query(periods, grouping, Optional.empty());
        return queryClaimedIdle(periods, grouping, request.onlyUser().isEmpty())
                .compose(claimed -> spent.map(all -> {
                    List<StateRow> rows = new ArrayList<>();
                    all.forEach((bucket, hours) -> {
                        if (hours.cpuHours() > 0) {
                            rows.addAll(lines(bucket, hours, claimed.getOrDefault(bucket, List.of())));
                        }
                    });
                    return table.build(rows);
                }));
    }

    private Future<Map<Bucket, List<ClaimedIdleHours>>> queryClaimedIdle(
            ReportPeriods periods, Grouping grouping, boolean byGroup) {
        String sql = CLAIMED_IDLE_SQL.formatted(grouping.column(), ClaimedIdleTime.QUARTER_HOUR_SECONDS);
        return pool.list(
                        sql,
                        periods.sqlParameters().addBoolean(byGroup),
                        row -> new ClaimedIdleHours(
                                Bucket.of(row), row.getString(2), row.getString(3), row.getDouble(4)))
                .map(rows -> ReportTableBuilder.requireWithinRowLimit(rows).stream()
                        .collect(Collectors.groupingBy(ClaimedIdleHours::bucket)));
    }

    private static List<StateRow> lines(Bucket bucket, NodeHours spent, List<ClaimedIdleHours> claimed) {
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
        for (Node.Condition state : List.of(Node.Condition.ASLEEP, Node.Condition.OFFLINE, Node.Condition.DOWN)) {
            lines.add(new StateRow(bucket, state.text(), null, spent.unusedCpuHours(state), all));
        }
        return lines;
    }
}
