package org.partita.server.report;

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
import org.partita.server.store.Queries;

/** The jobs of {@link JobsReport} in the Standard Workload Format, a page at a time, with numbers for all names. */
public final class SwfTrace {
    private static final int JOBS_A_PAGE = 5000;
    private static final long UNKNOWN = -1;
    private static final String PAGE = """
            SELECT submitted, job_id, started, walltime, ncpus, cpu_millis, mem, walltime_requested, mem_requested, ending, exit_status,
                username, groupname, queue, partition
            """ + JobsReport.FINISHED
            + "AND (submitted, job_id) > ($4, $5) AND submitted < $2 ORDER BY submitted, job_id LIMIT " + JOBS_A_PAGE;

    private final Queries queries;
    private final Inquiry inquiry;
    private final Periods periods;
    private final Function<String, Future<Void>> out;
    private final Map<Key, Map<String, Long>> numbers = new EnumMap<>(Key.class);
    private long origin;
    private long count;

    /** The next page is read only when out has taken the last. */
    public SwfTrace(Queries queries, Inquiry inquiry, Function<String, Future<Void>> out) {
        this.queries = queries;
        this.inquiry = inquiry;
        this.periods = inquiry.periods(Optional.empty());
        this.out = out;
    }

    public Future<Void> write() {
        return queries.list(
                        "SELECT coalesce(min(submitted), $1) " + JobsReport.FINISHED,
                        JobsReport.finished(inquiry, periods),
                        row -> row.getLong(0))
                .compose(first -> {
                    origin = first.get(0);
                    return out.apply(header()).compose(written -> pagesAfter(origin, -1));
                });
    }

    private String header() {
        String zone = inquiry.zone().getId();
        return "; Version: 2.2\n; Computer: " + inquiry.state().server().name() + "\n; UnixStartTime: " + origin + "\n"
                + (ZoneId.getAvailableZoneIds().contains(zone) ? "; TimeZoneString: " + zone + "\n" : "");
    }

    private Future<Void> pagesAfter(long submitted, long job) {
        Tuple parameters =
                JobsReport.finished(inquiry, periods).addLong(submitted).addLong(job);
        return queries.list(PAGE, parameters, row -> row).compose(rows -> {
            if (rows.isEmpty()) {
                return Future.succeededFuture();
            }
            Row last = rows.get(rows.size() - 1);
            StringBuilder page = new StringBuilder();
            rows.forEach(row -> page.append(line(row)));
            return out.apply(page.toString())
                    .compose(written -> pagesAfter(last.getLong("submitted"), last.getLong("job_id")));
        });
    }

    private String line(Row job) {
        long cpus = job.getLong("ncpus");
        Long requested = job.getLong("mem_requested");
        return LongStream.of(
                        ++count,
                        job.getLong("submitted") - origin,
                        job.getLong("started") - job.getLong("submitted"),
                        // A replay would leave out a job of no length.
                        Math.max(1, job.getLong("walltime")),
                        cpus,
                        each(job.getLong("cpu_millis") / 1000, cpus),
                        each(job.getLong("mem") / 1024, cpus),
                        cpus,
                        each(job.getLong("walltime_requested"), 1),
                        each(requested == null ? null : requested / 1024, cpus),
                        status(job),
                        number(Key.USER, job),
                        number(Key.GROUP, job),
                        UNKNOWN,
                        number(Key.QUEUE, job),
                        number(Key.PARTITION, job),
                        UNKNOWN,
                        UNKNOWN)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(" ", "", "\n"));
    }

    private static long each(@Nullable Long total, long parts) {
        return total == null || parts == 0 ? UNKNOWN : total / parts;
    }

    /** Cancelled, completed or failed. */
    private static long status(Row job) {
        if (job.getString("ending").equals("deleted")) {
            return 5;
        }
        return Objects.equals(job.getInteger("exit_status"), 0) ? 1 : 0;
    }

    private long number(Key key, Row job) {
        Map<String, Long> known = numbers.computeIfAbsent(key, absent -> new HashMap<>());
        long next = known.size() + 1L;
        return known.computeIfAbsent(job.getString(key.column()), name -> next);
    }
}
