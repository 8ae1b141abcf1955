package org.partita.server.accounting.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.partita.server.store.QueryPool;

/**
 * Sums the intervals in which runs occupied a resource, whether running or waiting for other jobs, and splits them at
 * period boundaries. Intervals that have not ended are included.
 */
public record ResourceHoursQuery(QueryPool pool) {
    /**
     * Intervals with the same first and last period are summed first, and only those sums are split, so each interval
     * is read once however many periods there are.
     */
    private static final String SQL = """
            WITH cut AS (
                SELECT %1$s, charge_rate, lender IS NOT NULL AS borrowed, %2$s AS amount,
                    greatest(started, $2) AS since, least(ended, $3) AS until
                FROM partita.stretches WHERE started < $3 AND (ended > $2 OR ended IS NULL) AND %3$s
            ), alike AS (
                SELECT %1$s, charge_rate, borrowed, width_bucket(since, $1::int8[]) AS first, width_bucket(until - 1, $1) AS last,
                    sum(amount) AS amount, sum(amount * (since - $2)) AS since, sum(amount * (until - $2)) AS until
                FROM cut WHERE until > since GROUP BY %1$s, charge_rate, borrowed, first, last HAVING sum(amount) > 0
            ), split AS (
                SELECT %1$s, charge_rate, borrowed, period,
                    (CASE WHEN period = last THEN until ELSE amount * (($1)[period + 1] - $2) END
                        - CASE WHEN period = first THEN since ELSE amount * (($1)[period] - $2) END) / 3600 / $5::float8 AS hours
                FROM (SELECT *, generate_series(first, last) AS period FROM alike) spread
            )
            SELECT period - 1, ARRAY[%1$s], sum(hours) AS total, coalesce(sum(hours) FILTER (WHERE charge_rate = 0), 0),
                sum(hours * charge_rate), coalesce(sum(hours) FILTER (WHERE borrowed), 0)
            FROM split GROUP BY period, %1$s ORDER BY period, total DESC, %1$s LIMIT $4""";

    /**
     * The resource-hours with the same keys in one period.
     *
     * @param free the part on nodes whose charge_rate is 0
     * @param rated each hour times its node's charge_rate
     * @param borrowed the part on other partitions' nodes
     */
    public record Sum(
            int period, List<@Nullable String> keys, double hours, double free, double rated, double borrowed) {}

    /**
     * Returns each period's sums, the largest first.
     *
     * @param keys the columns of the table {@code stretches} to group by
     * @param only the values that a row must have
     */
    public Future<List<Sum>> sums(
            ReportPeriods periods, List<String> keys, ReportResource resource, Map<ReportGroupKey, String> only) {
        Tuple parameters = periods.sqlParameters().addDouble(resource.unit());
        // Integers are cast to int8 first, because a direct cast to float goes through text and takes twice as long.
        String amount = resource.equals(ReportResource.CPUS)
                ? "(ncpus::float8 + stranded)"
                : "(resources -> $"
                        + parameters.addString(resource.resource()).size() + "::text)"
                        + (resource.isInteger() ? "::int8" : "") + "::float8";
        StringJoiner filter = new StringJoiner(" AND ").setEmptyValue("true");
        only.forEach((key, value) ->
                filter.add(key.column() + " = $" + parameters.addString(value).size()));
        return pool.list(SQL.formatted(String.join(", ", keys), amount, filter), parameters, ResourceHoursQuery::sum)
                .map(ReportTableBuilder::requireWithinRowLimit);
    }

    private static Sum sum(Row row) {
        return new Sum(
                row.getInteger(0),
                Arrays.asList(row.getArrayOfStrings(1)),
                row.getDouble(2),
                row.getDouble(3),
                row.getDouble(4),
                row.getDouble(5));
    }
}
