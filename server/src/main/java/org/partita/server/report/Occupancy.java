package org.partita.server.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Limit;
import org.partita.core.resource.BuiltIn;
import org.partita.server.store.Queries;

/**
 * Adds up the stretches for which runs held a resource, those that are still going too, split at the bounds of periods.
 */
public record Occupancy(Queries queries) {
    /**
     * The stretches that begin in one period and end in one period are summed first, and only those sums are split, so
     * each stretch is looked at once however many periods there are.
     */
    private static final String SQL = """
            WITH cut AS (
                SELECT %1$s AS key, charge_rate, lender IS NOT NULL AS borrowed, %2$s AS amount,
                    greatest(started, $2) AS since, least(ended, $3) AS until
                FROM partita.stretches WHERE started < $3 AND (ended > $2 OR ended IS NULL) AND %3$s
            ), alike AS (
                SELECT key, charge_rate, borrowed, width_bucket(since, $1::int8[]) AS first, width_bucket(until - 1, $1) AS last,
                    sum(amount) AS amount, sum(amount * (since - $2)) AS since, sum(amount * (until - $2)) AS until
                FROM cut WHERE amount > 0 AND until > since GROUP BY 1, 2, 3, 4, 5
            ), split AS (
                SELECT key, charge_rate, borrowed, period,
                    (CASE WHEN period = last THEN until ELSE amount * (($1)[period + 1] - $2) END
                        - CASE WHEN period = first THEN since ELSE amount * (($1)[period] - $2) END) / 3600 AS hours
                FROM (SELECT *, generate_series(first, last) AS period FROM alike) spread
            )
            SELECT period - 1, key, sum(hours), sum(hours) FILTER (WHERE charge_rate = 0), sum(hours * charge_rate),
                sum(hours) FILTER (WHERE borrowed)
            FROM split GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2 LIMIT $4""";

    /**
     * What one key held in one period, in resource-hours.
     *
     * @param free the part on nodes whose charge_rate is 0
     * @param rated each hour times its node's charge_rate
     * @param borrowed the part on other partitions' nodes
     */
    public record Sum(int period, @Nullable String key, double hours, double free, double rated, double borrowed) {}

    /**
     * Gives each period's keys, the largest first.
     *
     * @param key SQL over the columns of stretches
     * @param resource one that chunks take. A size is counted in bytes
     * @param only the value that some columns must have
     */
    public Future<List<Sum>> sums(Periods periods, String key, String resource, Map<String, String> only) {
        Tuple parameters = Tuple.of(periods.array(), periods.from(), periods.to(), Limit.REPORT_ROWS.most() + 1);
        String amount = resource.equals(BuiltIn.NCPUS)
                ? "ncpus::float8"
                : "(resources -> $" + parameters.addString(resource).size() + "::text)::float8";
        StringJoiner filter = new StringJoiner(" AND ").setEmptyValue("true");
        only.forEach((column, value) ->
                filter.add(column + " = $" + parameters.addString(value).size()));
        return queries.list(
                        SQL.formatted(key, amount, filter),
                        parameters,
                        row -> new Sum(
                                row.getInteger(0),
                                row.getString(1),
                                row.getDouble(2),
                                orZero(row, 3),
                                row.getDouble(4),
                                orZero(row, 5)))
                .map(sums -> {
                    Limit.REPORT_ROWS.check(sums.size());
                    return sums;
                });
    }

    private static double orZero(Row row, int column) {
        return Objects.requireNonNullElse(row.getDouble(column), 0.0);
    }
}
