package org.partita.server.accounting.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.report.ReportColumn.Unit;
import org.partita.core.report.ReportTable;
import org.partita.server.http.RestParameter;
import org.partita.server.store.QueryPool;

/** Each node's load, uptime and downtime, over a time or at one instant. */
record NodesReport(QueryPool pool, NodeHoursQuery times) {
    static final String KIND = "nodes";
    static final RestParameter<ReportDate> AT =
            ReportRequest.timeParameter("at", "Show the nodes as they were at this instant");
    static final RestParameter<String> NODE = RestParameter.of("node", AttributeType.TEXT, "Only this node");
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
                CASE WHEN state = 'up' AND outage.started_at IS NOT NULL THEN 'unknown' ELSE state END AS state,
                date_part('epoch', CASE WHEN state = 'up' THEN greatest(since, outage.started_at) ELSE since END)::int8 AS since,
                ncpus, coalesce(busy, 0) AS busy, coalesce(jobs, 0) AS jobs
            FROM past
            JOIN (SELECT node, max(started_at) AS since FROM past WHERE changed GROUP BY 1) began USING (node)
            LEFT JOIN (
                SELECT node, sum(ncpus)::int8 AS busy, count(*) AS jobs FROM partita.stretches
                WHERE wait_start = 0 AND started <= $1 AND (ended > $1 OR ended IS NULL) GROUP BY 1
            ) running USING (node)
            LEFT JOIN partita.server_outages outage ON outage.started_at <= to_timestamp($1) AND outage.ended_at > to_timestamp($1)
            WHERE past.ended_at > to_timestamp($1) OR past.ended_at IS NULL
            ORDER BY node COLLATE "C" LIMIT $3""";

    Future<ReportTable> generate(ReportRequest request) {
        return request.find(AT)
                .map(at -> atInstant(request, at.start(request.zone())))
                .orElseGet(() -> overTime(request));
    }

    private Future<ReportTable> overTime(ReportRequest request) {
        ReportPeriods periods = request.periods();
        ReportTableBuilder<Map.Entry<NodeHoursQuery.Bucket, NodeHours>> table = new ReportTableBuilder<>(KIND, periods);
        table.period(row -> row.getKey().period())
                .text("node", row -> row.getKey().key())
                .number("load", Unit.PERCENT, row -> row.getValue().load())
                .number("uptime", Unit.PERCENT, row -> row.getValue().uptime());
        for (Node.Condition condition : Node.Condition.values()) {
            table.number(
                    condition.text() + "_hours",
                    Unit.HOURS,
                    row -> row.getValue().hours(condition));
        }
        table.number("unknown_hours", Unit.HOURS, row -> row.getValue().unknownHours());
        return times.query(periods, NodeHoursQuery.Grouping.NODE, request.find(NODE))
                .map(all -> table.build(all.entrySet()));
    }

    private Future<ReportTable> atInstant(ReportRequest request, long at) {
        if (Stream.of(ReportRequest.FROM, ReportRequest.TO, ReportRequest.PER)
                .anyMatch(other -> request.find(other).isPresent())) {
            throw ErrorCode.BAD_VALUE.because("at names one instant, and does not go with from, to or per");
        }
        if (at > request.now()) {
            throw ErrorCode.BAD_VALUE.because("at is in the future");
        }
        ReportPeriods instant = ReportPeriods.of(at, at, Optional.empty(), request.zone());
        ReportTableBuilder<Row> table = new ReportTableBuilder<Row>(KIND, instant)
                .text("node", row -> row.getString("node"))
                .text("partition", row -> row.getString("partition"))
                .text("state", row -> row.getString("state"))
                .time("since", row -> row.getLong("since"))
                .number("up_for", Unit.SECONDS, row -> secondsIn(Node.Condition.UP, row, at))
                .number("down_for", Unit.SECONDS, row -> secondsIn(Node.Condition.DOWN, row, at))
                .number("ncpus", Unit.COUNT, row -> row.getLong("ncpus"))
                .number("busy", Unit.COUNT, row -> row.getLong("busy"))
                .number("load", Unit.PERCENT, row -> 100.0 * row.getLong("busy") / row.getLong("ncpus"))
                .number("jobs", Unit.COUNT, row -> row.getLong("jobs"));
        Tuple parameters = Tuple.of(at, request.find(NODE).orElse(null), InputLimit.REPORT_ROWS.max() + 1L);
        return pool.list(AT_INSTANT_SQL, parameters, row -> row).map(table::build);
    }

    private static @Nullable Long secondsIn(Node.Condition condition, Row node, long at) {
        return node.getString("state").equals(condition.text()) ? Long.valueOf(at - node.getLong("since")) : null;
    }
}
