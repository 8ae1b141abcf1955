package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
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

    private final Queries queries;
    private final NavigableMap<Long, Payload> recent = new TreeMap<>();

    public Payloads(Queries queries) {
        this.queries = queries;
    }

    public Future<Optional<Payload>> load(long job) {
        Payload remembered = JobIds.isSubjob(job) ? recent.get(JobIds.numberOf(job)) : recent.remove(job);
        if (remembered != null) {
            return Future.succeededFuture(Optional.of(remembered));
        }
        return queries.first(
                "SELECT record::text, script, idempotency_key FROM partita.job_inputs WHERE job_id = $1",
                Tuple.of(JobIds.numberOf(job)),
                row -> new Payload(input(row), new Script(row.getBuffer(1).getBytes()), row.getString(2)));
    }

    /** Takes numbers, since subjobs share their array's. */
    public Future<Map<Long, JobInput>> inputs(Collection<Long> jobs) {
        if (jobs.isEmpty()) {
            return Future.succeededFuture(Map.of());
        }
        return queries.list(
                        "SELECT record::text, job_id FROM partita.job_inputs WHERE job_id = ANY ($1)",
                        Tuple.tuple().addArrayOfLong(jobs.toArray(Long[]::new)),
                        row -> Map.entry(row.getLong(1), input(row)))
                .map(entries -> entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    public Future<Optional<Long>> jobWithKey(String idempotencyKey) {
        return queries.first(
                "SELECT job_id FROM partita.job_inputs WHERE idempotency_key = $1",
                Tuple.of(idempotencyKey),
                row -> row.getLong(0));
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

    private static JobInput input(Row row) {
        return Json.read(row.getString(0), JobInput.class);
    }
}
