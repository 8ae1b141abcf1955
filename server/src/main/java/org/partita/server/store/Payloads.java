package org.partita.server.store;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.core.job.Script;
import org.partita.core.json.Json;
import org.partita.server.machine.Payload;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;

/** Jobs' scripts and environments. The latest small ones are remembered, so that a job that starts at once needs no query. */
public final class Payloads implements Observer {
    private static final int MOST_REMEMBERED = 500;
    private static final int LARGEST_REMEMBERED = 64 << 10;
    private static final int LARGEST_LISTED_FREELY = 32 << 10;
    private static final int LINKS_PATIENCE_SECONDS = 15;

    private final Queries queries;
    private final Lookups<Long, Payload> small;
    private final Lookups<String, Long> keys;
    private final NavigableMap<Long, Payload> recent = new TreeMap<>();
    private final OneAtATime large;
    private Supplier<Future<?>> flushed = Future::succeededFuture;

    public Payloads(Queries all) {
        queries = all.byKey();
        small = new Lookups<>(jobs -> select(jobs, LARGEST_REMEMBERED));
        keys = new Lookups<>(asked -> queries.map(
                "SELECT idempotency_key, job_id FROM partita.job_inputs WHERE idempotency_key = ANY ($1)",
                Tuple.tuple().addArrayOfString(asked.toArray(String[]::new)),
                row -> row.getString(0),
                row -> row.getLong(1)));
        large = queries.turns();
    }

    /** A large payload is loaded only when the links have sent the last. */
    public void paceBy(Supplier<Future<?>> linksFlushed) {
        flushed = linksFlushed;
    }

    /** Gives nothing if the job has been erased, or its row cannot be read. */
    public Future<Optional<Payload>> load(long job) {
        Payload remembered = JobIds.isSubjob(job) ? recent.get(JobIds.numberOf(job)) : recent.remove(job);
        if (remembered != null) {
            return Future.succeededFuture(Optional.of(remembered));
        }
        long number = JobIds.numberOf(job);
        // Many large ones at once could fill the heap.
        return small.find(number)
                .compose(found -> found.isPresent()
                        ? Future.succeededFuture(found)
                        : large.take(() -> flushed.get()
                                        .timeout(LINKS_PATIENCE_SECONDS, TimeUnit.SECONDS)
                                        .transform(sent -> select(List.of(number), Integer.MAX_VALUE)))
                                .map(one -> Optional.ofNullable(one.get(number))));
    }

    /** Takes numbers, since subjobs share their array's. It leaves out inputs that are large. */
    public Future<Map<Long, JobInput>> smallInputs(Collection<Long> jobs) {
        return inputs(jobs, LARGEST_LISTED_FREELY);
    }

    /** What other users see of these inputs. It reads no environment, so their size does not matter. */
    public Future<Map<Long, JobInput>> publicInputs(Collection<Long> jobs) {
        if (jobs.isEmpty()) {
            return Future.succeededFuture(Map.of());
        }
        return queries.map(
                "SELECT coalesce(workdir::text, 'null'), job_id FROM partita.job_inputs WHERE job_id = ANY ($1)",
                Tuple.tuple().addArrayOfLong(jobs.toArray(Long[]::new)),
                row -> row.getLong(1),
                row -> JobInput.ofWorkdir(Json.read(row.getString(0), String.class)));
    }

    public Future<Map<Long, JobInput>> inputOf(long job) {
        return inputs(List.of(job), Integer.MAX_VALUE);
    }

    private Future<Map<Long, JobInput>> inputs(Collection<Long> jobs, int mostBytes) {
        if (jobs.isEmpty()) {
            return Future.succeededFuture(Map.of());
        }
        return queries.map(
                "SELECT record::text, job_id FROM partita.job_inputs WHERE job_id = ANY ($1) AND octet_length(record::text) <= $2",
                Tuple.tuple().addArrayOfLong(jobs.toArray(Long[]::new)).addInteger(mostBytes),
                row -> row.getLong(1),
                Payloads::input);
    }

    public Future<Optional<Long>> jobWithKey(String idempotencyKey) {
        return keys.find(idempotencyKey);
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : changes) {
            Payload payload = change.entry().payload();
            if (payload != null && size(payload) <= LARGEST_REMEMBERED) {
                recent.put(change.jobAfter().orElseThrow().id(), payload);
            }
            if (recent.size() > MOST_REMEMBERED) {
                recent.pollFirstEntry();
            }
        }
    }

    @Override
    public void reloaded() {
        recent.clear();
    }

    static long size(Payload payload) {
        JobInput input = payload.input();
        return payload.script().size()
                + Stream.of(input.variables().keySet(), input.variables().values(), input.command())
                        .flatMap(Collection::stream)
                        .mapToLong(String::length)
                        .sum()
                + String.valueOf(input.submitArguments()).length();
    }

    private Future<Map<Long, Payload>> select(List<Long> jobs, int mostBytes) {
        return queries.map(
                """
   SELECT record::text, script, idempotency_key, job_id FROM partita.job_inputs
   WHERE job_id = ANY ($1) AND octet_length(script) + octet_length(record::text) <= $2""",
                Tuple.of(jobs.toArray(Long[]::new), mostBytes),
                row -> row.getLong(3),
                row -> new Payload(input(row), new Script(row.getBuffer(1).getBytes()), row.getString(2)));
    }

    private static JobInput input(Row row) {
        return requireNonNull(Json.read(row.getString(0), JobInput.class));
    }
}
