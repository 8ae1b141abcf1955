package org.partita.server.accounting.report;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.partita.server.store.QueryPool;

/**
 * Exports the jobs of {@link JobsReport} in the Standard Workload Format, a page at a time, with every name replaced by
 * a number.
 */
public final class SwfExporter {
    private static final int PAGE_SIZE = 5000;
    private static final long UNKNOWN = -1;
    private static final String PAGE_SQL = """
            SELECT submitted, job_id, started, walltime, ncpus, cpu_millis, mem, walltime_requested, mem_requested, ending, exit_status,
                username, groupname, queue, partition
            """ + JobsReport.FROM_FINISHED_SQL
            + "AND (submitted, job_id) > ($4, $5) AND submitted < $2 ORDER BY submitted, job_id LIMIT " + PAGE_SIZE;

    private final QueryPool pool;
    private final ReportRequest request;
    private final ReportPeriods periods;
    private final Function<String, Future<Void>> out;
    private final Map<ReportGroupKey, Map<String, Long>> idsByName = new EnumMap<>(ReportGroupKey.class);
    private long origin;
    private long count;

    /** The next page is read only after {@code out} has accepted the previous one. */
    public SwfExporter(QueryPool pool, ReportRequest request, Function<String, Future<Void>> out) {
        this.pool = pool;
        this.request = request;
        this.periods = request.periods(Optional.empty());
        this.out = out;
    }

    public Future<Void> write() {
        String sql = "SELECT coalesce(min(submitted), $1) " + JobsReport.FROM_FINISHED_SQL;
        return pool.list(sql, JobsReport.finishedParameters(request, periods), row -> row.getLong(0))
                .compose(first -> {
                    origin = first.get(0);
                    return out.apply(header()).compose(written -> writePagesAfter(origin, -1));
                });
    }

    private String header() {
        String zone = request.zone().getId();
        return "; Version: 2.2\n; Computer: " + request.state().server().name() + "\n; UnixStartTime: " + origin + "\n"
                + (ZoneId.getAvailableZoneIds().contains(zone) ? "; TimeZoneString: " + zone + "\n" : "");
    }

    private Future<Void> writePagesAfter(long submitted, long job) {
        Tuple parameters = JobsReport.finishedParameters(request, periods)
                .addLong(submitted)
                .addLong(job);
        return pool.list(PAGE_SQL, parameters, row -> row).compose(rows -> {
            if (rows.isEmpty()) {
                return Future.succeededFuture();
            }
            Row last = rows.get(rows.size() - 1);
            StringBuilder page = new StringBuilder();
            rows.forEach(row -> page.append(line(row)));
            return out.apply(page.toString())
                    .compose(written -> writePagesAfter(last.getLong("submitted"), last.getLong("job_id")));
        });
    }

    private String line(Row job) {
        long cpus = job.getLong("ncpus");
        Long requested = job.getLong("mem_requested");
        return LongStream.of(
                        ++count,
                        job.getLong("submitted") - origin,
                        job.getLong("started") - job.getLong("submitted"),
                        // At least one second, because a replay would skip a job of zero length.
                        Math.max(1, job.getLong("walltime")),
                        cpus,
                        divideOrUnknown(job.getLong("cpu_millis") / 1000, cpus),
                        divideOrUnknown(job.getLong("mem") / 1024, cpus),
                        cpus,
                        divideOrUnknown(job.getLong("walltime_requested"), 1),
                        divideOrUnknown(requested == null ? null : requested / 1024, cpus),
                        status(job),
                        numericId(ReportGroupKey.USER, job),
                        numericId(ReportGroupKey.GROUP, job),
                        UNKNOWN,
                        numericId(ReportGroupKey.QUEUE, job),
                        numericId(ReportGroupKey.PARTITION, job),
                        UNKNOWN,
                        UNKNOWN)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(" ", "", "\n"));
    }

    private static long divideOrUnknown(@Nullable Long total, long parts) {
        return total == null || parts == 0 ? UNKNOWN : total / parts;
    }

    /** Returns the SWF status: 5 for cancelled, 1 for completed and 0 for failed. */
    private static long status(Row job) {
        if (job.getString("ending").equals("deleted")) {
            return 5;
        }
        return Objects.equals(job.getInteger("exit_status"), 0) ? 1 : 0;
    }

    private long numericId(ReportGroupKey key, Row job) {
        Map<String, Long> known = idsByName.computeIfAbsent(key, absent -> new HashMap<>());
        long next = known.size() + 1L;
        return known.computeIfAbsent(job.getString(key.column()), name -> next);
    }
}
