package org.partita.server.job.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Tuple;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.core.job.Script;
import org.partita.core.state.Change;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.JobPayload;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.StateStore;
import org.partita.server.state.writer.WriterObserver;
import org.partita.server.store.AsyncSerializer;
import org.partita.server.store.BatchedLookup;
import org.partita.server.store.BulkInsert;
import org.partita.server.store.CommitStatement;
import org.partita.server.store.QueryPool;

/**
 * Stores and reads jobs' scripts and environments. The latest small ones are cached, so that a job that starts at once
 * needs no query.
 */
public final class JobPayloadStore implements WriterObserver {
    private static final int MAX_CACHED_PAYLOADS = 500;
    private static final int MAX_CACHED_BYTES = 64 << 10;
    private static final int LINK_FLUSH_TIMEOUT_SECONDS = 15;
    private static final int PATH_MAX = 4096;

    private final QueryPool queryPool;
    private final BatchedLookup<Long, JobPayload> smallLoads;
    private final NavigableMap<Long, JobPayload> cache = new TreeMap<>();
    private final AsyncSerializer largeLoads;
    private Supplier<Future<?>> flushed = Future::succeededFuture;

    public JobPayloadStore(QueryPool all) {
        queryPool = all.lookupPool();
        smallLoads = new BatchedLookup<>(jobs -> select(jobs, MAX_CACHED_BYTES));
        largeLoads = queryPool.newSerializer();
    }

    /** Makes each load of a large payload wait until the links have sent the previous one. */
    public void setBackpressure(Supplier<Future<?>> linksFlushed) {
        flushed = linksFlushed;
    }

    /** Returns empty if the job has been erased or its row cannot be read. */
    public Future<Optional<JobPayload>> load(long job) {
        JobPayload cached = JobIds.isSubjob(job) ? cache.get(JobIds.numberOf(job)) : cache.remove(job);
        if (cached != null) {
            return Future.succeededFuture(Optional.of(cached));
        }
        long number = JobIds.numberOf(job);
        // Large payloads are loaded one at a time, because many at once could fill the heap.
        return smallLoads
                .find(number)
                .compose(found -> found.isPresent()
                        ? Future.succeededFuture(found)
                        : largeLoads
                                .submit(() -> flushed.get()
                                        .timeout(LINK_FLUSH_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                                        .transform(sent -> select(List.of(number), Integer.MAX_VALUE)))
                                .map(one -> Optional.ofNullable(one.get(number))));
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange change : changes) {
            JobPayload payload = change.entry().payload();
            if (payload != null && payload.size() <= MAX_CACHED_BYTES) {
                cache.put(change.jobAfter().orElseThrow().id(), payload);
            }
            if (cache.size() > MAX_CACHED_PAYLOADS) {
                cache.pollFirstEntry();
            }
        }
    }

    @Override
    public void onReloaded() {
        cache.clear();
    }

    public static void addTo(CommitStatement statement, StateStore.Batch batch) {
        Map<Long, JobPayload> payloads = new LinkedHashMap<>();
        for (ChangeEntry entry : batch.entries()) {
            if (entry.change() instanceof Change.PutJob put && entry.payload() != null) {
                payloads.put(put.id(), entry.payload());
            } else if (entry.change() instanceof Change.RemoveJob remove) {
                payloads.remove(remove.id());
            }
        }
        new BulkInsert<>("job_inputs", payloads.entrySet())
                .integer("job_id", Map.Entry::getKey)
                .text("idempotency_key", each -> each.getValue().idempotencyKey())
                .bytes("script", each -> each.getValue().script().bytes())
                .json("record", each -> each.getValue().input())
                .json("workdir", each -> workdir(each.getValue().input()))
                .addTo(statement);
    }

    /** A longer value cannot be a directory, and would bloat everyone's listings. */
    private static @Nullable String workdir(JobInput input) {
        String workdir = input.variables().get(JobInput.WORKDIR);
        return workdir == null || workdir.length() > PATH_MAX ? null : workdir;
    }

    private Future<Map<Long, JobPayload>> select(List<Long> jobs, int maxBytes) {
        return queryPool.map(
                """
   SELECT record::text, script, idempotency_key, job_id FROM partita.job_inputs
   WHERE job_id = ANY ($1) AND octet_length(script) + octet_length(record::text) <= $2""",
                Tuple.of(jobs.toArray(Long[]::new), maxBytes),
                row -> row.getLong(3),
                row -> new JobPayload(
                        JobInputReader.input(row), new Script(row.getBuffer(1).getBytes()), row.getString(2)));
    }
}
