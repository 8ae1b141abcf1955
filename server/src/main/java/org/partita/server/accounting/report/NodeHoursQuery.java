package org.partita.server.accounting.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.server.accounting.report.NodeHours.Segment;
import org.partita.server.store.QueryPool;

/** Sums node hours by state, from the history of the nodes, the runs on them, and the server's outages. */
record NodeHoursQuery(QueryPool pool) {
    private static final String OUTAGES_SQL = """
            SELECT greatest(date_part('epoch', started_at)::int8, $1), least(date_part('epoch', ended_at)::int8, $2)
            FROM partita.server_outages WHERE ended_at > to_timestamp($1::int8) AND started_at < to_timestamp($2::int8)""";
    private static final String SPANS_SQL = """
            WITH span AS (
                SELECT node, partition, state, ncpus, greatest(date_part('epoch', started_at)::int8, $2) AS since,
                    least(date_part('epoch', ended_at)::int8, $3) AS until
                FROM partita.node_history
                WHERE started_at < to_timestamp($3::int8) AND (ended_at > to_timestamp($2::int8) OR ended_at IS NULL)
                    AND ($5::text IS NULL OR node = $5)
            """;
    private static final String INSTALLED_SQL = SPANS_SQL + "), cut AS (SELECT * FROM span)";
    private static final String BUSY_SQL = """
            WITH cut AS (
                SELECT node, coalesce(lender, partition) AS partition, 'up'::text AS state, ncpus,
                    greatest(started, $2::int8) AS since, least(ended, $3::int8) AS until
                FROM partita.stretches WHERE started < $3 AND (ended > $2 OR ended IS NULL) AND ($5::text IS NULL OR node = $5)
            )""";
    /**
     * Few runs overlap a span in which their node was offline or down, so those are found first. A run overlaps one if
     * more of its node's spans begin before its end than have ended by its start.
     */
    private static final String BUSY_OUT_OF_SERVICE_SQL = SPANS_SQL + """
                    AND state IN ('offline', 'down')
            ), hit AS MATERIALIZED (
                SELECT node, ncpus, started, ended FROM partita.stretches
                JOIN (SELECT node, array_agg(since ORDER BY since) AS begins, array_agg(until ORDER BY until) AS ends
                    FROM span GROUP BY 1) ever USING (node)
                WHERE started < $3 AND (ended > $2 OR ended IS NULL)
                    AND width_bucket(least(ended, $3) - 1, begins) > width_bucket(started, ends)
            ), cut AS (
                SELECT node, partition, state, hit.ncpus, greatest(started, since) AS since, least(ended, until) AS until
                FROM hit JOIN span USING (node)
            )""";
    /** As in {@link ResourceHoursQuery}, intervals that begin and end in the same periods are summed before they are split. */
    private static final String SUMS_SQL = """
            , alike AS (
                SELECT %s AS key, state, ncpus, width_bucket(since, $1::int8[]) AS first, width_bucket(until - 1, $1) AS last,
                    count(*)::float8 AS count, sum((since - $2)::float8) AS since, sum((until - $2)::float8) AS until
                FROM cut WHERE until > since GROUP BY 1, 2, 3, 4, 5
            ), split AS (
                SELECT key, state, ncpus, period,
                    (CASE WHEN period = last THEN until ELSE count * (($1)[period + 1] - $2) END
                        - CASE WHEN period = first THEN since ELSE count * (($1)[period] - $2) END) / 3600 AS hours
                FROM (SELECT *, generate_series(first, last) AS period FROM alike) spread
            )
            SELECT period - 1, key, state, sum(hours), sum(hours * ncpus) FROM split GROUP BY 1, 2, 3 LIMIT $4""";

    /** What nodes can be grouped by. */
    enum Grouping {
        MACHINE("''::text"),
        PARTITION("partition"),
        NODE("node");

        private final String column;

        Grouping(String column) {
            this.column = column;
        }

        String text() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** Returns an SQL expression that is valid for any table whose partition column is the node's own partition. */
        String column() {
            return column;
        }
    }

    /** One group of nodes in one period. */
    record Bucket(int period, String key) {
        static final Comparator<Bucket> ORDER =
                Comparator.comparingInt(Bucket::period).thenComparing(Bucket::key);

        /** Reads a row's first two columns. */
        static Bucket of(Row row) {
            return new Bucket(row.getInteger(0), row.getString(1));
        }
    }

    private record Outage(long from, long to) {}

    private record Sum(Bucket bucket, Node.Condition condition, double hours, double cpuHours) {}

    Future<NavigableMap<Bucket, NodeHours>> query(ReportPeriods periods, Grouping grouping, Optional<String> node) {
        Tuple range = Tuple.of(periods.from(), periods.to());
        return pool.list(OUTAGES_SQL, range, row -> new Outage(row.getLong(0), row.getLong(1)))
                .compose(outages -> query(periods, grouping, node, outages));
    }

    private Future<NavigableMap<Bucket, NodeHours>> query(
            ReportPeriods periods, Grouping grouping, Optional<String> node, List<Outage> outages) {
        // These bounds cut the time into segments, in each of which a server ran either throughout or not at all.
        Set<Long> cuts = new TreeSet<>(periods.bounds());
        outages.forEach(outage -> Collections.addAll(cuts, outage.from(), outage.to()));
        List<Long> bounds = List.copyOf(cuts);
        Set<Long> inOutage = bounds.stream()
                .filter(time -> outages.stream().anyMatch(each -> each.from() <= time && time < each.to()))
                .collect(Collectors.toSet());
        return querySegments(new ReportPeriods(bounds, null, periods.zone()), grouping, node)
                .map(segments -> {
                    NavigableMap<Bucket, NodeHours> sums = new TreeMap<>(Bucket.ORDER);
                    segments.forEach((piece, segment) -> {
                        long start = bounds.get(piece.period());
                        Bucket bucket = new Bucket(periods.indexAt(start), piece.key());
                        sums.computeIfAbsent(bucket, absent -> new NodeHours()).add(segment, !inOutage.contains(start));
                    });
                    return sums;
                });
    }

    private Future<Map<Bucket, Segment>> querySegments(ReportPeriods pieces, Grouping grouping, Optional<String> node) {
        Future<List<Sum>> busy = sums(BUSY_SQL, pieces, grouping, node);
        Future<List<Sum>> busyOutOfService = sums(BUSY_OUT_OF_SERVICE_SQL, pieces, grouping, node);
        Future<List<Sum>> installed = sums(INSTALLED_SQL, pieces, grouping, node);
        return Future.all(busy, busyOutOfService, installed).map(all -> {
            Map<Bucket, Segment> found = new HashMap<>();
            for (Sum sum : installed.result()) {
                found.computeIfAbsent(sum.bucket(), absent -> new Segment())
                        .installed(sum.condition(), sum.hours(), sum.cpuHours());
            }
            // Work on a node that was not installed at the time is left out.
            Segment ignored = new Segment();
            busy.result()
                    .forEach(sum -> found.getOrDefault(sum.bucket(), ignored).busy(sum.cpuHours()));
            for (Sum sum : busyOutOfService.result()) {
                found.getOrDefault(sum.bucket(), ignored).moveBusyTo(sum.condition(), sum.cpuHours());
            }
            return found;
        });
    }

    private Future<List<Sum>> sums(String cut, ReportPeriods periods, Grouping grouping, Optional<String> node) {
        Tuple parameters = periods.sqlParameters().addString(node.orElse(null));
        return pool.list(
                        cut + SUMS_SQL.formatted(grouping.column),
                        parameters,
                        row -> new Sum(
                                Bucket.of(row),
                                Node.Condition.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                                row.getDouble(3),
                                row.getDouble(4)))
                .map(ReportTableBuilder::requireWithinRowLimit);
    }
}
