package org.partita.server.job.store;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.partita.core.job.JobInput;
import org.partita.core.json.Json;
import org.partita.server.store.QueryPool;

/** Reads the environments and arguments that a job's status shows. */
public record JobInputReader(QueryPool queryPool) {
    private static final int MAX_SMALL_INPUT_BYTES = 32 << 10;

    /** Takes job numbers, because subjobs share their array's input. Large inputs are left out. */
    public Future<Map<Long, JobInput>> smallInputs(Collection<Long> jobs) {
        return inputs(jobs, MAX_SMALL_INPUT_BYTES);
    }

    /**
     * Returns the part of these inputs that other users may see. It reads no environment, so their size does not
     * matter.
     */
    public Future<Map<Long, JobInput>> publicInputs(Collection<Long> jobs) {
        if (jobs.isEmpty()) {
            return Future.succeededFuture(Map.of());
        }
        return queryPool.map(
                "SELECT coalesce(workdir::text, 'null'), job_id FROM partita.job_inputs WHERE job_id = ANY ($1)",
                Tuple.tuple().addArrayOfLong(jobs.toArray(Long[]::new)),
                row -> row.getLong(1),
                row -> JobInput.ofWorkdir(Json.read(row.getString(0), String.class)));
    }

    public Future<Map<Long, JobInput>> inputOf(long job) {
        return inputs(List.of(job), Integer.MAX_VALUE);
    }

    private Future<Map<Long, JobInput>> inputs(Collection<Long> jobs, int maxBytes) {
        if (jobs.isEmpty()) {
            return Future.succeededFuture(Map.of());
        }
        return queryPool.map(
                "SELECT record::text, job_id FROM partita.job_inputs WHERE job_id = ANY ($1) AND octet_length(record::text) <= $2",
                Tuple.tuple().addArrayOfLong(jobs.toArray(Long[]::new)).addInteger(maxBytes),
                row -> row.getLong(1),
                JobInputReader::input);
    }

    static JobInput input(Row row) {
        return requireNonNull(Json.read(row.getString(0), JobInput.class));
    }
}
