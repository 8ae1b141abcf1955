package org.partita.server.rest;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.server.store.History;
import org.partita.server.writer.Writer;

/** Finds jobs by id, in the read view or else in history. */
final class JobFinder {
    private final Writer writer;
    private final History history;

    JobFinder(Writer writer, History history) {
        this.writer = writer;
        this.history = history;
    }

    static long number(String id) {
        return JobIds.number(id).orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("'" + id + "' is not a job id"));
    }

    long horizon() {
        return History.horizon(writer.view().server(), writer.now());
    }

    /** A job leaves the view only after its end is committed, so one that is in neither place does not exist. */
    Future<Map<Long, Job>> find(List<Long> ids, long finishedSince) {
        Map<Long, Job> found = new HashMap<>();
        ids.forEach(id -> writer.view().job(id).ifPresent(job -> found.put(id, job)));
        return history.find(ids.stream().filter(id -> !found.containsKey(id)).toList(), finishedSince)
                .map(finished -> {
                    finished.forEach(job -> found.put(job.id(), job));
                    return found;
                });
    }
}
