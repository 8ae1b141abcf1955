package org.partita.server.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobOutcome;

/** Adds a batch's changes to the jobs and job_inputs tables to the commit statement. */
final class JobRows {
    private static final int PATH_MAX = 4096;

    private JobRows() {}

    static void addTo(CommitStatement statement, CoalescedChanges changes) {
        new BulkInsert<>("jobs", changes.jobs())
                .integer("id", Job::id)
                .text("state", job -> String.valueOf(job.stateLetter()))
                .text("name", job -> job.spec().name())
                .text("owner", job -> job.spec().owner().user())
                .text("queue", Job::queue)
                .time("submitted_at", Job::submittedAt)
                .time(
                        "finished_at",
                        job -> job.outcome().map(JobOutcome::finishedAt).orElse(null))
                .integer(
                        "exit_status",
                        job -> job.outcome().map(JobOutcome::exitStatus).orElse(null))
                .json("record", job -> job)
                .integer(
                        "parent_id",
                        job -> job.isSubjob() || job.lineage() == null
                                ? null
                                : job.lineage().parent())
                .integer("root_id", job -> job.rootId() == job.id() ? null : job.rootId())
                .addTo(statement, """
ON CONFLICT (id) DO UPDATE SET state = excluded.state, name = excluded.name, queue = excluded.queue,
    finished_at = excluded.finished_at, exit_status = excluded.exit_status, record = excluded.record""");
        new BulkInsert<>("job_inputs", changes.payloads().entrySet())
                .integer("job_id", Map.Entry::getKey)
                .text("idempotency_key", each -> each.getValue().idempotencyKey())
                .bytes("script", each -> each.getValue().script().bytes())
                .json("record", each -> each.getValue().input())
                .json("workdir", each -> workdir(each.getValue().input()))
                .addTo(statement);
        Object removed = changes.removedJobs().toArray(Long[]::new);
        statement.add(changes.removedJobs(), "DELETE FROM partita.jobs WHERE id = ANY (?::int8[])", removed);
    }

    /** A longer value cannot be a directory, and would bloat everyone's listings. */
    private static @Nullable String workdir(JobInput input) {
        String workdir = input.variables().get(JobInput.WORKDIR);
        return workdir == null || workdir.length() > PATH_MAX ? null : workdir;
    }
}
