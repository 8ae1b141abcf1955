package org.partita.server.accounting.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.Map;
import java.util.stream.Collectors;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.resource.BuiltInResources;
import org.partita.server.store.QueryPool;

/** Queries the size of the whole machine over time, counting nodes whether or not they were up. */
record InstalledCapacityQuery(QueryPool pool) {
    private static final Map<String, String> COLUMNS =
            Map.of(BuiltInResources.NCPUS, "ncpus", NodeHardware.NGPUS, "ngpus", BuiltInResources.MEM, "mem_bytes");

    /**
     * Each node span adds its amount at its start and subtracts it at its end. The running sum gives a few disjoint
     * intervals of constant size, which are then split by period.
     */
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

    /** Returns resource-hours by period. The map is empty for a resource whose history is not recorded. */
    Future<Map<Integer, Double>> hours(ReportPeriods periods, ReportResource resource) {
        String column = COLUMNS.get(resource.resource());
        if (column == null || periods.from() == periods.to()) {
            return Future.succeededFuture(Map.of());
        }
        Tuple parameters = Tuple.of(periods.boundsArray(), periods.from(), periods.to());
        return pool.list(
                        SQL.formatted(column),
                        parameters,
                        row -> Map.entry(row.getInteger(0), row.getDouble(1) / resource.unit()))
                .map(rows -> rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
