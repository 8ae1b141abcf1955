package org.partita.server.accounting.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.report.ReportColumn;
import org.partita.core.report.ReportTable;
import org.partita.server.http.RestParameter;
import org.partita.server.store.QueryPool;

/** Each node's load, uptime and downtime, over a time or at one instant. */
record NodesReport(QueryPool queryPool, NodeHoursQuery times) implements ReportGenerator {
    private static final RestParameter<ReportDate> AT =
            ReportRequest.timeParameter("at", "Show the nodes as they were at this instant");
    private static final RestParameter<String> NODE = RestParameter.of("node", AttributeType.TEXT, "Only this node");
    /**
     * A node has been in its state since the start of the latest span that follows either a different state or a gap in
     * which the node was deleted.
     */
    private static final String AT_INSTANT_SQL = """
            WITH past AS (
                SELECT *, lag(state) OVER before IS DISTINCT FROM state OR lag(ended_at) OVER before < started_at AS changed
                FROM partita.node_history WHERE started_at <= to_timestamp($1::int8) AND ($2::text IS NULL OR node = $2)
                WINDOW before AS (PARTITION BY node ORDER BY started_at)
            )
            SELECT node, partition,
                CASE WHEN state = 'up' AND outage.started_at IS NOT NULL THEN 'unknown' ELSE state END,
                date_part('epoch', CASE WHEN state = 'up' THEN greatest(since, outage.started_at) ELSE since END)::int8,
                ncpus, coalesce(busy, 0), coalesce(jobs, 0)
            FROM past
            JOIN (SELECT node, max(started_at) AS since FROM past WHERE changed GROUP BY 1) began USING (node)
            LEFT JOIN (
                SELECT node, sum(ncpus)::int8 AS busy, count(*) AS jobs FROM partita.stretches
                WHERE wait_start = 0 AND started <= $1 AND (ended > $1 OR ended IS NULL) GROUP BY 1
            ) running USING (node)
            LEFT JOIN partita.server_outages outage ON outage.started_at <= to_timestamp($1) AND outage.ended_at > to_timestamp($1)
            WHERE past.ended_at > to_timestamp($1) OR past.ended_at IS NULL
            ORDER BY node COLLATE "C" LIMIT $3""";

    private record NodeAtInstant(
            String node, String partition, String state, long since, long cpus, long busy, long jobs) {
        @Nullable
        Long secondsIn(Node.Condition condition, long at) {
            return state.equals(condition.text()) ? Long.valueOf(at - since) : null;
        }
    }

    @Override
    public String kind() {
        return "nodes";
    }

    @Override
    public String summary() {
        return "Each node's load, uptime and downtime, over time or at an instant";
    }

    @Override
    public List<RestParameter<?>> parameters() {
        return List.of(ReportRequest.PER, AT, NODE);
    }

    @Override
    public Future<ReportTable> generate(ReportRequest reportRequest) {
        return reportRequest
                .find(AT)
                .map(at -> atInstant(reportRequest, at.start(reportRequest.zone())))
                .orElseGet(() -> overTime(reportRequest));
    }

    private Future<ReportTable> overTime(ReportRequest reportRequest) {
        ReportPeriods periods = reportRequest.periods(reportRequest.find(ReportRequest.PER));
        ReportTableBuilder<Map.Entry<NodeHoursQuery.Bucket, NodeHours>> reportTableBuilder = new ReportTableBuilder<
                        Map.Entry<NodeHoursQuery.Bucket, NodeHours>>(kind(), periods)
                .period(row -> row.getKey().period())
                .text("node", row -> row.getKey().key())
                .number(
                        "load",
                        ReportColumn.Unit.PERCENT,
                        row -> 100
                                * row.getValue().busyCpuHours()
                                / row.getValue().cpuHours())
                .number(
                        "uptime",
                        ReportColumn.Unit.PERCENT,
                        row -> 100
                                * row.getValue().hours(Node.Condition.UP)
                                / row.getValue().hours());
        for (Node.Condition condition : Node.Condition.values()) {
            reportTableBuilder.number(
                    condition.text() + "_hours",
                    ReportColumn.Unit.HOURS,
                    row -> row.getValue().hours(condition));
        }
        reportTableBuilder.number(
                "unknown_hours", ReportColumn.Unit.HOURS, row -> row.getValue().unknownHours());
        return times.query(periods, NodeHoursQuery.Grouping.NODE, reportRequest.find(NODE))
                .map(all -> reportTableBuilder.build(all.entrySet()));
    }

    private Future<ReportTable> atInstant(ReportRequest reportRequest, long at) {
        if (Stream.of(ReportRequest.FROM, ReportRequest.TO, ReportRequest.PER)
                .anyMatch(other -> reportRequest.find(other).isPresent())) {
            throw ErrorCode.BAD_VALUE.because("at names one instant, and does not go with from, to or per");
        }
        if (at > reportRequest.now()) {
            throw ErrorCode.BAD_VALUE.because("at is in the future");
        }
        ReportTableBuilder<NodeAtInstant> reportTableBuilder = new ReportTableBuilder<NodeAtInstant>(
                        kind(), ReportPeriods.of(at, at, Optional.empty(), reportRequest.zone()))
                .text("node", NodeAtInstant::node)
                .text("partition", NodeAtInstant::partition)
                .text("state", NodeAtInstant::state)
                .time("since", NodeAtInstant::since)
                .number("up_for", ReportColumn.Unit.SECONDS, node -> node.secondsIn(Node.Condition.UP, at))
                .number("down_for", ReportColumn.Unit.SECONDS, node -> node.secondsIn(Node.Condition.DOWN, at))
                .number("ncpus", ReportColumn.Unit.COUNT, NodeAtInstant::cpus)
                .number("busy", ReportColumn.Unit.COUNT, NodeAtInstant::busy)
                .number("load", ReportColumn.Unit.PERCENT, node -> 100.0 * node.busy() / node.cpus())
                .number("jobs", ReportColumn.Unit.COUNT, NodeAtInstant::jobs);
        return queryPool
                .list(
                        AT_INSTANT_SQL,
                        Tuple.of(at)
                                .addString(reportRequest.find(NODE).orElse(null))
                                .addLong((long) InputLimit.REPORT_ROWS.max() + 1),
                        row -> new NodeAtInstant(
                                row.getString(0),
                                row.getString(1),
                                row.getString(2),
                                row.getLong(3),
                                row.getLong(4),
                                row.getLong(5),
                                row.getLong(6)))
                .map(reportTableBuilder::build);
    }
}
