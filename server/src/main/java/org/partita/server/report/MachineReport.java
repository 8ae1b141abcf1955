package org.partita.server.report;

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
import org.partita.core.error.Limit;
import org.partita.core.report.Heading;
import org.partita.core.report.Report;
import org.partita.core.state.HeldTime;
import org.partita.server.rest.http.Parameter;
import org.partita.server.store.Queries;

/** Divides every CPU-hour of the installed machine. What is not otherwise accounted for was idle. */
record MachineReport(Queries queries, NodeTimes times) implements Reporter {
    private static final Parameter<String> BY = Parameter.of(
            "by", AttributeType.matching("partition", "(?i)\\s*partition\\s*"), "Give each partition rows of its own");
    /** A row that a period's bound cuts through is shared out by time. */
    private static final String HELD = """
            SELECT period - 1, %s, cause, CASE WHEN $4 THEN groupname END,
                sum(cpu_seconds::float8 * (least(ended, ($1)[period + 1]) - greatest(started, ($1)[period])) / (ended - started)) / 3600
            FROM (
                SELECT *, generate_series(width_bucket(greatest(started, $2), $1::int8[]), width_bucket(least(ended, $3) - 1, $1)) AS period
                FROM partita.held_time WHERE quarter > $2::int8 - %d AND quarter < $3 AND ended > $2 AND started < $3
            ) spread
            GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC, 4 LIMIT $5""";

    private record Held(
            NodeTimes.Place place, String cause, @Nullable String group, double hours) {}

    private record Line(
            NodeTimes.Place place, String state, @Nullable String group, double hours, double of) {}

    @Override
    public String kind() {
        return "machine";
    }

    @Override
    public String summary() {
        return "Every CPU-hour: busy, held for a top job, reserved, idle, asleep, offline or down";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(BY, Inquiry.PER);
    }

    @Override
    public Future<Report> make(Inquiry inquiry) {
        Periods periods = inquiry.periods(inquiry.find(Inquiry.PER));
        NodeTimes.By by = inquiry.find(BY).isPresent() ? NodeTimes.By.PARTITION : NodeTimes.By.MACHINE;
        Sheet<Line> sheet =
                new Sheet<Line>(kind(), periods).period(line -> line.place().period());
        if (by == NodeTimes.By.PARTITION) {
            sheet.text(by.text(), line -> line.place().key());
        }
        sheet.text("state", Line::state)
                .text("group", Line::group)
                .number("hours", Heading.Unit.HOURS, Line::hours)
                .number("share", Heading.Unit.PERCENT, line -> 100 * line.hours() / line.of());
        Future<NavigableMap<NodeTimes.Place, TimeSpent>> spent = times.of(periods, by, Optional.empty());
        return held(periods, by, inquiry.onlyUser().isEmpty())
                .compose(held -> spent.map(all -> sheet.of(all.entrySet().stream()
                        .filter(each -> each.getValue().cpuHours() > 0)
                        .flatMap(each ->
                                lines(each.getKey(), each.getValue(), held.getOrDefault(each.getKey(), List.of()))
                                        .stream())
                        .toList())));
    }

    private Future<Map<NodeTimes.Place, List<Held>>> held(Periods periods, NodeTimes.By by, boolean byGroup) {
        return queries.list(
                        HELD.formatted(by.column(), HeldTime.QUARTER_SECONDS),
                        Tuple.of(periods.array(), periods.from(), periods.to(), byGroup, Limit.REPORT_ROWS.most() + 1),
                        row -> new Held(
                                new NodeTimes.Place(row.getInteger(0), row.getString(1)),
                                row.getString(2),
                                row.getString(3),
                                row.getDouble(4)))
                .map(rows -> Sheet.withinLimit(rows).stream().collect(Collectors.groupingBy(Held::place)));
    }

    private static List<Line> lines(NodeTimes.Place place, TimeSpent spent, List<Held> held) {
        double all = spent.cpuHours();
        double unused = spent.unusedCpuHours(Node.Condition.UP);
        double kept = held.stream().mapToDouble(Held::hours).sum();
        // Held time is measured apart from the runs, and may differ from them by a second at each change.
        double scale = kept > unused ? unused / kept : 1;
        List<Line> lines = new ArrayList<>(List.of(new Line(place, "busy", null, spent.busyCpuHours(), all)));
        for (HeldTime.Cause cause : HeldTime.Cause.values()) {
            List<Line> groups = held.stream()
                    .filter(each -> each.cause().equals(cause.text()))
                    .map(each -> new Line(place, each.cause(), each.group(), scale * each.hours(), all))
                    .toList();
            lines.addAll(groups.isEmpty() ? List.of(new Line(place, cause.text(), null, 0, all)) : groups);
        }
        lines.add(new Line(place, "idle", null, Math.max(0, unused - kept), all));
        Stream.of(Node.Condition.ASLEEP, Node.Condition.OFFLINE, Node.Condition.DOWN)
                .forEach(state -> lines.add(new Line(place, state.text(), null, spent.unusedCpuHours(state), all)));
        return lines;
    }
}
