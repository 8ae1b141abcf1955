package org.partita.server.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.error.Limit;
import org.partita.core.job.JobIds;
import org.partita.core.report.Heading;
import org.partita.core.report.Report;
import org.partita.server.rest.http.Parameter;
import org.partita.server.store.Queries;

/** The jobs that finished, each with its last run: what it waited, asked for and used. */
record JobsReport(Queries queries) implements Reporter {
    /** Takes the bounds of the time, and the only user or null. */
    static final String FINISHED = """
            FROM partita.runs WHERE ended >= $1 AND ended < $2 AND ending <> 'requeued' AND ($3::text IS NULL OR username = $3)
            """;

    private static final String EACH = """
            SELECT job_id, name, username, groupname, project, account, queue, submitted, started, ended, waited, run, ncpus,
                walltime_requested, walltime, mem_requested, mem, cpu_millis / 1000.0::float8 AS cput,
                cpu_millis / 10.0::float8 / nullif(ncpus::float8 * walltime, 0) AS cpu_efficiency, ending, exit_status
            """ + FINISHED + "ORDER BY ended, job_id LIMIT $4";

    private static final String TOTALS = """
            SELECT least(width_bucket(ended, $5::int8[]), cardinality($5) - 1) - 1 AS period, %s AS key, count(*) AS jobs,
                count(*) FILTER (WHERE exit_status <> 0 OR ending = 'deleted') AS failed,
                sum(waited::float8) / count(*) AS mean_wait, max(waited) AS max_wait,
                sum(ncpus::float8 * walltime) / 3600 AS hours,
                100 * sum(walltime::float8) FILTER (WHERE walltime_requested > 0) / nullif(sum(walltime_requested::float8), 0) AS walltime_used,
                sum(cpu_millis::float8) / 10 / nullif(sum(ncpus::float8 * walltime), 0) AS cpu_efficiency,
                100 * sum(mem::float8) FILTER (WHERE mem_requested > 0) / nullif(sum(mem_requested::float8), 0) AS mem_used
            """ + FINISHED + "GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2 LIMIT $4";

    @Override
    public String kind() {
        return "jobs";
    }

    @Override
    public String summary() {
        return "Finished jobs with their waits, and what they asked for against what they used";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(Key.BY, Inquiry.PER);
    }

    @Override
    public Future<Report> make(Inquiry inquiry) {
        Optional<Key> by = inquiry.find(Key.BY);
        Periods periods = inquiry.periods(inquiry.find(Inquiry.PER));
        Tuple parameters = finished(inquiry, periods).addInteger(Limit.REPORT_ROWS.most() + 1);
        if (by.isEmpty() && periods.per() == null) {
            return queries.list(EACH, parameters, row -> row)
                    .map(each(periods, inquiry.state().server().name())::of);
        }
        return queries.list(
                        TOTALS.formatted(by.map(Key::column).orElse("''::text")),
                        parameters.addValue(periods.array()),
                        row -> row)
                .map(totals(periods, by, inquiry.onlyUser())::of);
    }

    /** The parameters of {@link #FINISHED}. A job that ended in this very second is not left out. */
    static Tuple finished(Inquiry inquiry, Periods periods) {
        boolean open = inquiry.find(Inquiry.TO)
                .filter(to -> to.end(inquiry.zone()) <= inquiry.now())
                .isEmpty();
        return Tuple.of(
                periods.from(),
                periods.to() + (open ? 1 : 0),
                inquiry.onlyUser().orElse(null));
    }

    private Sheet<Row> each(Periods periods, String server) {
        Sheet<Row> sheet = new Sheet<Row>(kind(), periods)
                .text("job", row -> JobIds.format(row.getLong("job_id"), server))
                .text("name", row -> row.getString("name"));
        Stream.of(Key.USER, Key.GROUP, Key.PROJECT, Key.ACCOUNT, Key.QUEUE)
                .forEach(key -> sheet.text(key.text(), row -> row.getString(key.column())));
        Stream.of("submitted", "started", "ended").forEach(name -> sheet.time(name, row -> row.getLong(name)));
        numbers(sheet, Heading.Unit.SECONDS, "waited");
        sheet.number("runs", Heading.Unit.COUNT, row -> row.getLong("run"));
        numbers(sheet, Heading.Unit.COUNT, "ncpus");
        numbers(sheet, Heading.Unit.SECONDS, "walltime_requested", "walltime", "cput");
        numbers(sheet, Heading.Unit.PERCENT, "cpu_efficiency");
        numbers(sheet, Heading.Unit.BYTES, "mem_requested", "mem");
        sheet.text("ending", row -> row.getString("ending"));
        return numbers(sheet, Heading.Unit.COUNT, "exit_status");
    }

    private Sheet<Row> totals(Periods periods, Optional<Key> by, Optional<String> onlyUser) {
        Sheet<Row> sheet = new Sheet<Row>(kind(), periods).period(row -> row.getInteger("period"));
        by.ifPresent(key -> sheet.text(key.text(), row -> row.getString("key")));
        numbers(sheet.onlyOf(onlyUser), Heading.Unit.COUNT, "jobs", "failed");
        numbers(sheet, Heading.Unit.SECONDS, "mean_wait", "max_wait");
        numbers(sheet, Heading.Unit.HOURS, "hours");
        return numbers(sheet, Heading.Unit.PERCENT, "walltime_used", "cpu_efficiency", "mem_used");
    }

    private static Sheet<Row> numbers(Sheet<Row> sheet, Heading.Unit unit, String... names) {
        Stream.of(names).forEach(name -> sheet.number(name, unit, row -> row.getDouble(name)));
        return sheet;
    }
}
