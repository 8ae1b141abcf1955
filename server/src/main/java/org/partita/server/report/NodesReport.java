package org.partita.server.report;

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
import org.partita.core.error.Limit;
import org.partita.core.report.Heading;
import org.partita.core.report.Report;
import org.partita.server.rest.http.Parameter;
import org.partita.server.store.Queries;

/** Each node's load, uptime and downtime, over a time or at one instant. */
record NodesReport(Queries queries, NodeTimes times) implements Reporter {
    private static final Parameter<Moment> AT = Inquiry.moment("at", "Show the nodes as they were at this instant");
    private static final Parameter<String> NODE = Parameter.of("node", AttributeType.TEXT, "Only this node");
    /** A node has been in its state since the last span that followed another state, or a time when it was deleted. */
    private static final String AT_INSTANT = """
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

    private record Status(String node, String partition, String state, long since, long cpus, long busy, long jobs) {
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
    public List<Parameter<?>> parameters() {
        return List.of(Inquiry.PER, AT, NODE);
    }

    @Override
    public Future<Report> make(Inquiry inquiry) {
        return inquiry.find(AT)
                .map(at -> atInstant(inquiry, at.start(inquiry.zone())))
                .orElseGet(() -> overTime(inquiry));
    }

    private Future<Report> overTime(Inquiry inquiry) {
        Periods periods = inquiry.periods(inquiry.find(Inquiry.PER));
        Sheet<Map.Entry<NodeTimes.Place, TimeSpent>> sheet = new Sheet<Map.Entry<NodeTimes.Place, TimeSpent>>(
                        kind(), periods)
                .period(row -> row.getKey().period())
                .text("node", row -> row.getKey().key())
                .number(
                        "load",
                        Heading.Unit.PERCENT,
                        row -> 100
                                * row.getValue().busyCpuHours()
                                / row.getValue().cpuHours())
                .number(
                        "uptime",
                        Heading.Unit.PERCENT,
                        row -> 100
                                * row.getValue().hours(Node.Condition.UP)
                                / row.getValue().hours());
        for (Node.Condition condition : Node.Condition.values()) {
            sheet.number(
                    condition.text() + "_hours",
                    Heading.Unit.HOURS,
                    row -> row.getValue().hours(condition));
        }
        sheet.number("unknown_hours", Heading.Unit.HOURS, row -> row.getValue().unknownHours());
        return times.of(periods, NodeTimes.By.NODE, inquiry.find(NODE)).map(all -> sheet.of(all.entrySet()));
    }

    private Future<Report> atInstant(Inquiry inquiry, long at) {
        if (Stream.of(Inquiry.FROM, Inquiry.TO, Inquiry.PER)
                .anyMatch(other -> inquiry.find(other).isPresent())) {
            throw ErrorCode.BAD_VALUE.because("at names one instant, and does not go with from, to or per");
        }
        if (at > inquiry.now()) {
            throw ErrorCode.BAD_VALUE.because("at is in the future");
        }
        Sheet<Status> sheet = new Sheet<Status>(kind(), Periods.of(at, at, Optional.empty(), inquiry.zone()))
                .text("node", Status::node)
                .text("partition", Status::partition)
                .text("state", Status::state)
                .time("since", Status::since)
                .number("up_for", Heading.Unit.SECONDS, node -> node.secondsIn(Node.Condition.UP, at))
                .number("down_for", Heading.Unit.SECONDS, node -> node.secondsIn(Node.Condition.DOWN, at))
                .number("ncpus", Heading.Unit.COUNT, Status::cpus)
                .number("busy", Heading.Unit.COUNT, Status::busy)
                .number("load", Heading.Unit.PERCENT, node -> 100.0 * node.busy() / node.cpus())
                .number("jobs", Heading.Unit.COUNT, Status::jobs);
        return queries.list(
                        AT_INSTANT,
                        Tuple.of(at)
                                .addString(inquiry.find(NODE).orElse(null))
                                .addLong((long) Limit.REPORT_ROWS.most() + 1),
                        row -> new Status(
                                row.getString(0),
                                row.getString(1),
                                row.getString(2),
                                row.getLong(3),
                                row.getLong(4),
                                row.getLong(5),
                                row.getLong(6)))
                .map(sheet::of);
    }
}
