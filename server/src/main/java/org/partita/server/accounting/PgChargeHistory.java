package org.partita.server.accounting;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Budget;
import org.partita.core.error.Refusal;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.ExitStatus;
import org.partita.core.json.Json;
import org.partita.core.limit.LimitEntity;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;
import org.partita.server.store.QueryPool;

/** Reads the usage of a budget's current period from the accounting tables. */
public record PgChargeHistory(QueryPool queryPool) implements ChargeHistory {
    /**
     * This is one statement, so that the history and the recorded spending come from the same snapshot. Similar runs
     * whose lengths are within 5% are priced at their mean, which is exact for any formula that is linear in time. A
     * run of release 0.1.0 has no charge, only its nodes' rates. A run that began before the period counts in full, and
     * the part that belongs to earlier periods is refunded.
     */
    private static final String SQL = """
            WITH ran AS (
                SELECT %1$s AS holder, charge::text, cpu_millis / 1000.0::float8 AS cpu, wait_charge::text,
                    wait_seconds - coalesce((wait_waived ->> $5::text)::float8, 0) AS wait_seconds,
                    (SELECT jsonb_object_agg(key, value) FROM jsonb_each(requested) WHERE lower(key) = ANY ($3::text[])) AS asked,
                    greatest(1, least(
                        coalesce(charged_seconds, walltime),
                        CASE WHEN $4::bool THEN walltime_requested END))::float8 AS seconds,
                    CASE WHEN charge IS NULL THEN (
                        SELECT sum(s.charge_rate * greatest(s.ncpus, 1)) / sum(greatest(s.ncpus, 1)) FROM partita.stretches s
                        WHERE (s.job_id, s.run, s.run_start) = (r.job_id, r.run, r.started)) END AS rate,
                    CASE WHEN started < $1 THEN (
                        SELECT note FROM jsonb_array_elements(carried::jsonb) note WHERE (note ->> 'start')::int8 >= $1
                        ORDER BY (note ->> 'start')::int8 LIMIT 1) END AS note,
                    started >= $1 AS is_own
                FROM partita.runs r
                WHERE ended >= $1 AND (started >= $1 OR carried IS NOT NULL) AND exit_status IS DISTINCT FROM %2$s
                    AND ($2::text IS NULL OR %1$s = $2)
            ), signed AS (
                SELECT holder, charge, wait_charge, asked, rate, 1 AS sign, seconds, cpu, wait_seconds
                FROM ran WHERE is_own OR note IS NOT NULL
                UNION ALL
                SELECT holder, charge, wait_charge, asked, rate, -1, paid, cpu * paid / seconds,
                    least(coalesce(wait_seconds, 0), (note ->> 'waited')::float8)
                FROM ran, least(seconds, (note ->> CASE WHEN $4 THEN 'held' ELSE 'paid' END)::float8) paid WHERE note IS NOT NULL)
            SELECT 'run' AS kind, holder, charge, asked::text, rate, sum(sign) AS count, avg(seconds) AS seconds, avg(cpu) AS amount
            FROM signed GROUP BY holder, charge, asked, rate, sign, round(20 * ln(greatest(seconds, 0.5)))
            UNION ALL
            SELECT 'wait', holder, wait_charge, asked::text, NULL, sum(sign), avg(wait_seconds), 0
            FROM signed WHERE wait_seconds > 0 GROUP BY holder, wait_charge, asked, sign, round(20 * ln(wait_seconds))
            UNION ALL
            SELECT 'reserved', %1$s, charge::text, NULL, NULL, sum(sign), ended - greatest(started, $1), 'Infinity'
            FROM partita.reserved_time WHERE ended > $1 AND ($2 IS NULL OR %1$s = $2) GROUP BY 2, 3, 7
            UNION ALL
            SELECT 'drained', %1$s, NULL, NULL, NULL, NULL, NULL, sum(cpu_seconds::float8)
            FROM partita.held_time WHERE quarter >= $1 AND cause = 'held' AND ($2 IS NULL OR %1$s = $2) GROUP BY 2
            UNION ALL
            SELECT 'spent', substr(holder, 3), NULL, NULL, NULL, NULL, NULL, amount
            FROM partita.budget_spending WHERE budget = $5 AND since = to_timestamp($1) AND starts_with(holder, $6)""";

    @Override
    public Future<Snapshot> snapshot(Budget budget, ResourceCatalog catalog) {
        LimitEntity limitEntity = budget.entities().get(0);
        String column = switch (limitEntity.type()) {
            case GROUP -> "groupname";
            case PROJECT -> "project";
            case USER, OVERALL -> "username";
        };
        String[] priced = Stream.concat(
                        Stream.of(BuiltInResources.NCPUS), budget.settings().get(Budget.FORMULA).names().stream())
                .filter(name -> !name.equals(BuiltInResources.WALLTIME) && !name.equals(BuiltInResources.CPUT))
                .toArray(String[]::new);
        Tuple parameters = Tuple.tuple()
                .addLong(budget.term().start())
                .addString(
                        limitEntity.name().equals(LimitEntity.GENERIC) || budget.coversNoProject()
                                ? null
                                : limitEntity.name())
                .addArrayOfString(priced)
                .addBoolean(budget.blocksJobsWhenSpent())
                .addString(budget.name())
                .addString(new LimitEntity(limitEntity.type(), "").text());
        return queryPool
                .list(SQL.formatted(column, ExitStatus.NOT_STARTED), parameters, row -> row)
                .map(rows -> new Snapshot(
                        ofKind(rows, "run").map(row -> used(row, catalog)).toList(),
                        ofKind(rows, "wait").map(row -> used(row, catalog)).toList(),
                        ofKind(rows, "reserved").map(row -> used(row, catalog)).toList(),
                        amounts(ofKind(rows, "drained")),
                        amounts(ofKind(rows, "spent"))));
    }

    private static Stream<Row> ofKind(List<Row> rows, String kind) {
        return rows.stream().filter(row -> row.getString("kind").equals(kind));
    }

    private static Map<String, Double> amounts(Stream<Row> rows) {
        return rows.collect(Collectors.toMap(row -> row.getString("holder"), row -> row.getDouble("amount")));
    }

    private static UsageGroup used(Row row, ResourceCatalog catalog) {
        String charge = row.getString("charge");
        String asked = row.getString("asked");
        return new UsageGroup(
                row.getString("holder"),
                asked == null ? Resources.NONE : resources(Json.read(asked, JsonNode.class), catalog),
                charge == null
                        ? ChargeBasis.asRequested(Objects.requireNonNullElse(row.getDouble("rate"), 1.0))
                        : Json.read(charge, ChargeBasis.class),
                row.getLong("count"),
                row.getDouble("seconds"),
                row.getDouble("amount"));
    }

    private static Resources resources(JsonNode amounts, ResourceCatalog catalog) {
        Map<String, Value> values = new LinkedHashMap<>();
        amounts.properties()
                .forEach(each -> catalog.find(each.getKey())
                        .ifPresent(def -> values.put(def.name(), valueOf(def, each.getValue()))));
        return new Resources(values);
    }

    /** A run may date from a time when the resource had another type. A value that cannot be parsed counts as 0. */
    private static Value valueOf(ResourceDef def, JsonNode amount) {
        try {
            return def.type().parse(amount.isNumber() ? amount.decimalValue().toPlainString() : amount.asText());
        } catch (Refusal otherType) {
            return new IntegerValue(0);
        }
    }
}
