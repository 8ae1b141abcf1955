package org.partita.server.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.error.Limit;
import org.partita.server.store.Queries;

/** Adds up the history of nodes with what ran on them, and with the times when no server ran. */
record NodeTimes(Queries queries) {
    private static final String OUTAGES = """
            SELECT greatest(date_part('epoch', started_at)::int8, $1), least(date_part('epoch', ended_at)::int8, $2)
            FROM partita.server_outages WHERE ended_at > to_timestamp($1::int8) AND started_at < to_timestamp($2::int8)""";
    private static final String SPANS = """
            WITH span AS (
                SELECT node, partition, state, ncpus, greatest(date_part('epoch', started_at)::int8, $2) AS since,
                    least(date_part('epoch', ended_at)::int8, $3) AS until
                FROM partita.node_history
                WHERE started_at < to_timestamp($3::int8) AND (ended_at > to_timestamp($2::int8) OR ended_at IS NULL)
                    AND ($5::text IS NULL OR node = $5)
            """;
    private static final String INSTALLED = SPANS + "), cut AS (SELECT * FROM span)";
    private static final String BUSY = """
            WITH cut AS (
                SELECT node, coalesce(lender, partition) AS partition, 'up'::text AS state, ncpus,
                    greatest(started, $2::int8) AS since, least(ended, $3::int8) AS until
                FROM partita.stretches WHERE started < $3 AND (ended > $2 OR ended IS NULL) AND ($5::text IS NULL OR node = $5)
            )""";
    /** Few runs meet such a span. A run does if more of its node's spans begin before its end than are over at its start. */
    private static final String BUSY_WHILE_AWAY = SPANS + """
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
    /** As in {@link Occupancy}, what begins and ends in the same periods is summed before it is split. */
    private static final String SUMS = """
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
    enum By {
        MACHINE("''::text"),
        PARTITION("partition"),
        NODE("node");

        private final String column;

        By(String column) {
            this.column = column;
        }

        String text() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** SQL over any table whose partition is the node's own. */
        String column() {
            return column;
        }
    }

    /** One group of nodes in one period. */
    record Place(int period, String key) {
        static final Comparator<Place> ORDER =
                Comparator.comparingInt(Place::period).thenComparing(Place::key);
    }

    private record Outage(long from, long to) {}

    private record Sum(Place place, Node.Condition condition, double hours, double cpuHours) {}

    Future<NavigableMap<Place, TimeSpent>> of(Periods periods, By by, Optional<String> node) {
        return queries.list(
                        OUTAGES,
                        Tuple.of(periods.from(), periods.to()),
                        row -> new Outage(row.getLong(0), row.getLong(1)))
                .compose(outages -> {
                    // A server ran for all of each of these pieces, or for none of it.
                    List<Long> bounds = Stream.concat(
                                    periods.bounds().stream(),
                                    outages.stream().flatMap(outage -> Stream.of(outage.from(), outage.to())))
                            .sorted()
                            .distinct()
                            .toList();
                    Set<Long> unserved = bounds.stream()
                            .filter(time ->
                                    outages.stream().anyMatch(outage -> outage.from() <= time && time < outage.to()))
                            .collect(Collectors.toSet());
                    return pieces(new Periods(bounds, null, periods.zone()), by, node)
                            .map(pieces -> {
                                NavigableMap<Place, TimeSpent> sums = new TreeMap<>(Place.ORDER);
                                pieces.forEach((piece, time) -> {
                                    long start = bounds.get(piece.period());
                                    sums.computeIfAbsent(
                                                    new Place(periods.numberAt(start), piece.key()),
                                                    absent -> new TimeSpent())
                                            .add(time, !unserved.contains(start));
                                });
                                return sums;
                            });
                });
    }

    private Future<Map<Place, TimeSpent.Piece>> pieces(Periods pieces, By by, Optional<String> node) {
        Future<List<Sum>> busy = sums(BUSY, pieces, by, node);
        Future<List<Sum>> busyWhileAway = sums(BUSY_WHILE_AWAY, pieces, by, node);
        Future<List<Sum>> installed = sums(INSTALLED, pieces, by, node);
        return Future.all(busy, busyWhileAway, installed).map(all -> {
            Map<Place, TimeSpent.Piece> found = new HashMap<>();
            installed
                    .result()
                    .forEach(sum -> found.computeIfAbsent(sum.place(), absent -> new TimeSpent.Piece())
                            .installed(sum.condition(), sum.hours(), sum.cpuHours()));
            busy.result()
                    .forEach(sum ->
                            Optional.ofNullable(found.get(sum.place())).ifPresent(piece -> piece.busy(sum.cpuHours())));
            busyWhileAway
                    .result()
                    .forEach(sum -> Optional.ofNullable(found.get(sum.place()))
                            .ifPresent(piece -> piece.busyWhile(sum.condition(), sum.cpuHours())));
            return found;
        });
    }

    private Future<List<Sum>> sums(String cut, Periods periods, By by, Optional<String> node) {
        return queries.list(
                        cut + SUMS.formatted(by.column),
                        Tuple.of(periods.array(), periods.from(), periods.to(), Limit.REPORT_ROWS.most() + 1)
                                .addString(node.orElse(null)),
                        row -> new Sum(
                                new Place(row.getInteger(0), row.getString(1)),
                                Node.Condition.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                                row.getDouble(3),
                                row.getDouble(4)))
                .map(Sheet::withinLimit);
    }
}
