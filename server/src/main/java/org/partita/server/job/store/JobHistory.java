package org.partita.server.job.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Server;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.server.store.BatchedLookup;
import org.partita.server.store.QueryPool;
import org.partita.server.store.StoredRecordReader;

/** Reads and purges finished jobs, which exist only in the database. */
public final class JobHistory implements StoredJobs {
    /**
     * Selects the finished jobs to list.
     *
     * @param since the earliest finish time, in seconds since 1970
     * @param users empty for all users
     * @param names empty for all names
     */
    public record Filter(
            long since,
            @Nullable String queue,
            List<String> users,
            List<String> names,
            @Nullable JobSearch search,
            @Nullable Long parent) {}

    private static final int MAX_SUBTREE_SIZE = 1_000_000;
    private static final int PURGE_SLICE = 2000;

    /** Even with history off, a job stays long enough for a retried submission or a waiting qsub to find it. */
    private static final long MIN_RETENTION_SECONDS = 600;

    private final QueryPool queryPool;
    private final BatchedLookup<String, Long> idempotencyKeys;

    public JobHistory(QueryPool queryPool) {
        this.queryPool = queryPool;
        idempotencyKeys = new BatchedLookup<>(asked -> queryPool
                .lookupPool()
                .map(
                        "SELECT idempotency_key, job_id FROM partita.job_inputs WHERE idempotency_key = ANY ($1)",
                        Tuple.tuple().addArrayOfString(asked.toArray(String[]::new)),
                        row -> row.getString(0),
                        row -> row.getLong(1)));
    }

    /** Returns the time before which finished jobs are no longer shown. */
    public static long cutoff(Server server, long now) {
        Settings settings = server.settings();
        return settings.get(Server.HISTORY_ENABLE) ? Math.max(0, now - settings.get(Server.HISTORY_DURATION)) : now + 1;
    }

    @Override
    public Future<Optional<Long>> findByIdempotencyKey(String key) {
        return idempotencyKeys.find(key);
    }

    @Override
    public Future<List<Job>> find(Collection<Long> ids, long since) {
        if (ids.isEmpty()) {
            return Future.succeededFuture(List.of());
        }
        return queryPool.list(
                "SELECT " + StoredRecordReader.JOB_COLUMNS
                        + " FROM partita.jobs WHERE id = ANY ($1) AND finished_at >= to_timestamp($2::int8)",
                Tuple.of(ids.toArray(Long[]::new), since),
                StoredRecordReader::readJob);
    }

    /**
     * Returns a job and its descendants, live or finished, including the subjobs that have children. They are in order
     * of submission, so parents come first.
     */
    public Future<List<Long>> subtree(long job) {
        return queryPool
                .list(
                        """
                WITH RECURSIVE tree (id, parent_id) AS (
                    SELECT $1::int8, $1::int8
                    UNION ALL
                    SELECT child.id, child.parent_id FROM tree, LATERAL (
                        SELECT id, parent_id FROM partita.jobs WHERE parent_id = tree.id
                        UNION ALL
                        SELECT id, parent_id FROM partita.jobs WHERE tree.id < $2
                            AND parent_id BETWEEN ($2 | (tree.id << 28)) AND ($2 | (tree.id << 28) | 268435455)) child)
                SELECT * FROM (SELECT parent_id, id FROM tree LIMIT $3) part ORDER BY id""",
                        Tuple.of(job, JobIds.FIRST_SUBJOB, MAX_SUBTREE_SIZE),
                        row -> List.of(row.getLong(0), row.getLong(1)))
                .map(rows -> rows.stream().flatMap(List::stream).distinct().toList());
    }

    /**
     * The record is searched as text, because PostgreSQL's JSON operators fail on some values that its json type
     * accepts.
     */
    @Override
    public Future<ArrayIndices> succeededSubjobs(long array) {
        return queryPool
                .first(
                        """
                SELECT coalesce(array_agg(array_index ORDER BY id), '{}') FROM partita.jobs
                WHERE id >= $1 AND id < $2 AND exit_status = 0 AND record::text !~ '"deleted_by" *:'""",
                        Tuple.of(JobIds.subjob(array, 0), JobIds.subjob(array + 1, 0)),
                        row -> ArrayIndices.of(
                                Stream.of(row.getArrayOfIntegers(0)).mapToInt(index -> index)))
                .map(Optional::orElseThrow);
    }

    /** Returns the next page of jobs in order of number, without subjobs. */
    public Future<List<Job>> page(Filter filter, long after, boolean newestFirst, int size) {
        Tuple parameters = Tuple.of(after, filter.since(), size);
        StringBuilder sql = new StringBuilder(
                "SELECT " + StoredRecordReader.JOB_COLUMNS + " FROM partita.jobs WHERE id " + (newestFirst ? "<" : ">")
                        + " $1 AND id < " + JobIds.FIRST_SUBJOB + " AND finished_at >= to_timestamp($2::int8)");
        if (filter.queue() != null) {
            sql.append(" AND queue = $")
                    .append(parameters.addString(filter.queue()).size());
        }
        if (!filter.users().isEmpty()) {
            parameters.addArrayOfString(filter.users().toArray(String[]::new));
            sql.append(" AND owner = ANY ($").append(parameters.size()).append(')');
        }
        if (!filter.names().isEmpty()) {
            parameters.addArrayOfString(filter.names().toArray(String[]::new));
            sql.append(" AND name = ANY ($").append(parameters.size()).append(')');
        }
        if (filter.parent() != null) {
            sql.append(" AND parent_id = $")
                    .append(parameters.addLong(filter.parent()).size());
        }
        if (filter.search() != null) {
            sql.append(filter.search().sqlPrefilter(parameters));
        }
        return queryPool.list(
                sql + " ORDER BY id " + (newestFirst ? "DESC" : "ASC") + " LIMIT $3",
                parameters,
                StoredRecordReader::readJob);
    }

    /**
     * Deletes the jobs that finished before the cutoff, one slice at a time. Subjobs and children are deleted only
     * after their root job.
     */
    public Future<Void> purge(Server server, long now, Set<Long> keep) {
        return purge(0, Math.min(cutoff(server, now), now - MIN_RETENTION_SECONDS), keep.toArray(Long[]::new));
    }

    /**
     * Each slice begins where the last one ended, so that none rescans the subjobs and children that must stay. OFFSET
     * 0 keeps the test for the root job an index look-up, where PostgreSQL's planner might hash the whole table.
     */
    private Future<Void> purge(long from, long until, Long[] keep) {
        return queryPool
                .update("""
                        WITH gone AS (DELETE FROM partita.jobs WHERE id = ANY (ARRAY(
                          SELECT id FROM partita.jobs j
                          WHERE finished_at >= to_timestamp($1::int8) AND finished_at < to_timestamp($2::int8)
                            AND id NOT IN (SELECT unnest($4::int8[]))
                            AND NOT EXISTS (SELECT FROM partita.jobs a WHERE a.id = j.root_id OFFSET 0)
                          ORDER BY finished_at LIMIT $3)) RETURNING finished_at)
                        SELECT count(*), extract(epoch FROM max(finished_at))::int8 FROM gone""", Tuple.of(from, until, PURGE_SLICE, keep))
                .map(rows -> rows.iterator().next())
                .compose(gone ->
                        gone.getLong(0) < PURGE_SLICE ? Future.succeededFuture() : purge(gone.getLong(1), until, keep));
    }
}
