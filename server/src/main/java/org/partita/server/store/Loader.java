package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Job;
import org.partita.core.json.Json;
import org.partita.core.limit.Holder;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Account;
import org.partita.core.state.Change;
import org.partita.core.state.RecentRuns;
import org.partita.core.state.Spending;

/** Reads the live state once, as the changes that would rebuild it. */
final class Loader {
    private static final long PATIENCE_SECONDS = 30;
    private static final int JOBS_A_PAGE = 10_000;

    private final Vertx vertx;
    private final SqlConnection from;
    private final List<Change> changes = new ArrayList<>();

    Loader(Vertx vertx, SqlConnection from) {
        this.vertx = vertx;
        this.from = from;
    }

    /** Tells how many it has read after each page of jobs and at the end, and waits for the answer. */
    Future<List<Change>> all(IntFunction<Future<?>> progress) {
        return loadObjects()
                .compose(done -> loadBooks())
                .compose(done -> load(
                        "SELECT record::text FROM partita.reservations",
                        row -> new Change.PutReservation(Json.read(row.getString(0), Reservation.class))))
                .compose(done -> loadJobs(pageAfter(-1), progress))
                .compose(done -> loadAwaited())
                .compose(done -> progress.apply(changes.size()))
                .map(changes);
    }

    /** The configuration and the latest jobs. */
    Future<List<Change>> sample() {
        return loadObjects()
                .compose(done -> load("SELECT record::text FROM partita.jobs ORDER BY id DESC LIMIT 100", Loader::job))
                .map(changes);
    }

    private Future<?> loadObjects() {
        String objects = Arrays.stream(Kind.values())
                .map(kind -> "SELECT record::text, created_revision FROM partita." + kind.plural())
                .collect(Collectors.joining(" UNION ALL ", "", " ORDER BY created_revision"));
        return load(objects, row -> new Change.Put(Json.read(row.getString(0), Configured.class)));
    }

    private Future<?> loadBooks() {
        return load(
                        "SELECT scheduler, entity, amount, extract(epoch FROM as_of)::int8 FROM partita.fairshare_accounts",
                        row -> new Change.PutAccount(
                                new Account(row.getString(0), row.getString(1), row.getDouble(2), row.getLong(3))))
                .compose(done -> load(
                        "SELECT budget, holder, extract(epoch FROM since)::int8, amount FROM partita.budget_spending",
                        row -> new Change.PutSpending(new Spending(
                                row.getString(0), Holder.parse(row.getString(1)), row.getLong(2), row.getDouble(3)))))
                .compose(done -> load(
                        "SELECT record::text FROM partita.recent_runs",
                        row -> new Change.PutRecentRuns(Json.read(row.getString(0), RecentRuns.class))));
    }

    /** A job may have ended before all that depend on it had taken that in. One that was erased is loaded as such. */
    private Future<?> loadAwaited() {
        Set<Long> ended = new HashSet<>();
        forEachJob(job -> job.dependencies().named().forEach(parent -> ended.add(parent.job())));
        forEachJob(job -> ended.remove(job.id()));
        return from.preparedQuery(
                        "SELECT record::text, id FROM unnest($1::int8[]) AS id LEFT JOIN partita.jobs USING (id)")
                .execute(Tuple.tuple().addArrayOfLong(ended.toArray(Long[]::new)))
                .map(rows ->
                        add(rows, row -> row.getString(0) == null ? new Change.RemoveJob(row.getLong(1)) : job(row)));
    }

    private void forEachJob(Consumer<Job> action) {
        for (Change change : changes) {
            if (change instanceof Change.PutJob put) {
                action.accept(put.job());
            }
        }
    }

    /** PostgreSQL reads the next page while all cores parse this one. */
    private Future<Void> loadJobs(Future<List<Row>> page, IntFunction<Future<?>> progress) {
        return page.compose(rows -> {
            Future<List<Row>> next = rows.size() < JOBS_A_PAGE
                    ? null
                    : pageAfter(rows.get(rows.size() - 1).getLong(1));
            return vertx.executeBlocking(
                            () -> rows.parallelStream().map(Loader::job).toList(), false)
                    .map(changes::addAll)
                    .compose(parsed -> next == null
                            ? Future.succeededFuture()
                            : progress.apply(changes.size()).compose(extended -> loadJobs(next, progress)));
        });
    }

    private Future<List<Row>> pageAfter(long id) {
        return from.preparedQuery(
                        "SELECT record::text, id FROM partita.jobs WHERE finished_at IS NULL AND id > $1 ORDER BY id LIMIT $2")
                .execute(Tuple.of(id, JOBS_A_PAGE))
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .map(rows -> rows.stream().toList());
    }

    private Future<?> load(String sql, Function<Row, Change> read) {
        return from.query(sql).execute().map(rows -> add(rows, read));
    }

    private boolean add(RowSet<Row> rows, Function<Row, Change> read) {
        return changes.addAll(rows.stream().map(read).toList());
    }

    private static Change job(Row row) {
        return new Change.PutJob(Json.read(row.getString(0), Job.class));
    }
}
