package org.partita.server.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.Map;
import java.util.stream.Collectors;
import org.partita.core.cluster.Hardware;
import org.partita.core.resource.BuiltIn;
import org.partita.server.store.Queries;

/** The size of the whole machine over time, whether its nodes were up or not. */
record Installed(Queries queries) {
    private static final Map<String, String> COLUMNS =
            Map.of(BuiltIn.NCPUS, "ncpus", Hardware.NGPUS, "ngpus", BuiltIn.MEM, "mem_bytes");

    /** Each span adds its amount when it begins and takes it away when it ends, which gives few and disjoint levels. */
    private static final String SQL = """
            WITH step AS (
                SELECT greatest(date_part('epoch', at)::int8, $2) AS at, sum(change)::float8 AS change
                FROM partita.node_spans, LATERAL (VALUES (started_at, %1$s), (ended_at, -%1$s)) edge (at, change)
                WHERE (ended_at > to_timestamp($2::int8) OR ended_at IS NULL) AND at < to_timestamp($3::int8)
                GROUP BY 1 HAVING sum(change) <> 0
            ), level AS (
                SELECT at AS since, lead(at, 1, $3) OVER (ORDER BY at) AS until, sum(change) OVER (ORDER BY at) AS amount FROM step
            )
            SELECT period - 1, sum(amount * (least(until, ($1)[period + 1]) - greatest(since, ($1)[period]))) / 3600
            FROM (SELECT *, generate_series(width_bucket(since, $1::int8[]), width_bucket(until - 1, $1)) AS period FROM level) spread
            GROUP BY 1""";

    /** Resource-hours by period; none for a resource that has no history. */
    Future<Map<Integer, Double>> hours(Periods periods, Measure measure) {
        String column = COLUMNS.get(measure.resource());
        if (column == null || periods.from() == periods.to()) {
            return Future.succeededFuture(Map.of());
        }
        return queries.list(
                        SQL.formatted(column),
                        Tuple.of(periods.array(), periods.from(), periods.to()),
                        row -> Map.entry(row.getInteger(0), row.getDouble(1) / measure.unit()))
                .map(rows -> rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
