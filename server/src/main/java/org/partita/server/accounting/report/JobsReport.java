package org.partita.server.accounting.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.EnumSet;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.error.InputLimit;
import org.partita.core.job.JobIds;
import org.partita.core.report.ReportColumn.Unit;
import org.partita.core.report.ReportTable;
import org.partita.server.store.QueryPool;

/** Reports finished jobs, each with its last run: how long it waited, what it requested and what it used. */
record JobsReport(QueryPool pool) {
    static final String KIND = "jobs";

    /** The parameters are the bounds of the time range, and the only visible user or null. */
    static final String FROM_FINISHED_SQL = """
            FROM partita.runs WHERE ended >= $1 AND ended < $2 AND ending <> 'requeued' AND ($3::text IS NULL OR username = $3)
            """;

    private static final String PER_JOB_SQL = """
            SELECT job_id, name, username, groupname, project, account, queue, submitted, started, ended, waited, run, ncpus,
                walltime_requested, walltime, mem_requested, mem, cpu_millis / 1000.0::float8 AS cput,
                cpu_millis / 10.0::float8 / nullif(ncpus::float8 * walltime, 0) AS cpu_efficiency, ending, exit_status
            """ + FROM_FINISHED_SQL + "ORDER BY ended, job_id LIMIT $4";

    private static final String TOTALS_SQL = """
            SELECT least(width_bucket(ended, $5::int8[]), cardinality($5) - 1) - 1 AS period, %s AS key, count(*) AS jobs,
                count(*) FILTER (WHERE exit_status <> 0 OR ending = 'deleted') AS failed,
                sum(waited::float8) / count(*) AS mean_wait, max(waited) AS max_wait,
                sum(ncpus::float8 * walltime) / 3600 AS hours,
                100 * sum(walltime::float8) FILTER (WHERE walltime_requested > 0) / nullif(sum(walltime_requested::float8), 0) AS walltime_used,
                sum(cpu_millis::float8) / 10 / nullif(sum(ncpus::float8 * walltime), 0) AS cpu_efficiency,
                100 * sum(mem::float8) FILTER (WHERE mem_requested > 0) / nullif(sum(mem_requested::float8), 0) AS mem_used
            """ + FROM_FINISHED_SQL + "GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2 LIMIT $4";

    Future<ReportTable> generate(ReportRequest request) {
        Optional<ReportGroupKey> by = request.find(ReportGroupKey.BY);
        ReportPeriods periods = request.periods();
        Tuple parameters = finishedParameters(request, periods).addInteger(InputLimit.REPORT_ROWS.max() + 1);
        if (by.isEmpty() && periods.per() == null) {
            String server = request.state().server().name();
            return pool.list(PER_JOB_SQL, parameters, row -> row).map(perJobTable(periods, server)::build);
        }
        String sql = TOTALS_SQL.formatted(by.map(ReportGroupKey::column).orElse("''::text"));
        return pool.list(sql, parameters.addValue(periods.boundsArray()), row -> row)
                .map(totalsTable(periods, by, request.onlyUser())::build);
    }

    /**
     * Returns the parameters of {@link #FROM_FINISHED_SQL}. A range that runs up to the present includes jobs that ended in the
     * current second.
     */
    static Tuple finishedParameters(ReportRequest request, ReportPeriods periods) {
        boolean open = request.find(ReportRequest.TO)
                .filter(to -> to.end(request.zone()) <= request.now())
                .isEmpty();
        return Tuple.of(
                periods.from(),
                periods.to() + (open ? 1 : 0),
                request.onlyUser().orElse(null));
    }

    private ReportTableBuilder<Row> perJobTable(ReportPeriods periods, String server) {
        ReportTableBuilder<Row> table = new ReportTableBuilder<Row>(KIND, periods)
                .text("job", row -> JobIds.format(row.getLong("job_id"), server))
                .text("name", row -> row.getString("name"));
        for (ReportGroupKey key : EnumSet.range(ReportGroupKey.USER, ReportGroupKey.QUEUE)) {
            table.text(key.text(), row -> row.getString(key.column()));
        }
        Stream.of("submitted", "started", "ended").forEach(name -> table.time(name, row -> row.getLong(name)));
        addNumberColumns(table, Unit.SECONDS, "waited");
        table.number("runs", Unit.COUNT, row -> row.getLong("run"));
        addNumberColumns(table, Unit.COUNT, "ncpus");
        addNumberColumns(table, Unit.SECONDS, "walltime_requested", "walltime", "cput");
        addNumberColumns(table, Unit.PERCENT, "cpu_efficiency");
        addNumberColumns(table, Unit.BYTES, "mem_requested", "mem");
        table.text("ending", row -> row.getString("ending"));
        return addNumberColumns(table, Unit.COUNT, "exit_status");
    }

    private ReportTableBuilder<Row> totalsTable(
            ReportPeriods periods, Optional<ReportGroupKey> by, Optional<String> onlyUser) {
        ReportTableBuilder<Row> table =
                new ReportTableBuilder<Row>(KIND, periods).period(row -> row.getInteger("period"));
        by.ifPresent(key -> table.text(key.text(), row -> row.getString("key")));
        addNumberColumns(table.userColumn(onlyUser), Unit.COUNT, "jobs", "failed");
        addNumberColumns(table, Unit.SECONDS, "mean_wait", "max_wait");
        addNumberColumns(table, Unit.HOURS, "hours");
        return addNumberColumns(table, Unit.PERCENT, "walltime_used", "cpu_efficiency", "mem_used");
    }

    private static ReportTableBuilder<Row> addNumberColumns(ReportTableBuilder<Row> table, Unit unit, String... names) {
        Stream.of(names).forEach(name -> table.number(name, unit, row -> row.getDouble(name)));
        return table;
    }
}
