package org.partita.server.job.store;

import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;

/** What submissions and look-ups must know of jobs that are no longer in memory. */
public interface StoredJobs {
    /** Returns those of these jobs that finished at or after the given time. */
    Future<List<Job>> find(Collection<Long> ids, long since);

    Future<ArrayIndices> succeededSubjobs(long array);

    Future<Optional<Long>> findByIdempotencyKey(String key);
}
