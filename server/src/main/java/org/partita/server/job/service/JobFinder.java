package org.partita.server.job.service;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobRef;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.server.http.JobViewer;
import org.partita.server.job.command.ReferencedJobs;
import org.partita.server.job.store.JobHistory;
import org.partita.server.job.store.StoredJobs;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.StateCommand;
import org.partita.server.state.writer.Writer;

/** Finds jobs by id, in the read view or else in history. */
public final class JobFinder {
    private final Writer writer;
    private final StoredJobs history;

    public JobFinder(Writer writer, StoredJobs history) {
        this.writer = writer;
        this.history = history;
    }

    public static JobRef parseRef(String id) {
        return JobRef.parse(id).orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("'" + id + "' is not a job id"));
    }

    public static long parseId(String id) {
        return JobIds.parse(id).orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("'" + id + "' is not a job id"));
    }

    public long historyCutoff() {
        return JobHistory.cutoff(writer.view().server(), writer.now());
    }

    /**
     * A job leaves the read view only after its end is committed, so a job that is in neither the view nor history does
     * not exist. A subjob can be found for as long as its array can.
     */
    public Future<Map<Long, Job>> find(List<Long> ids, long finishedSince) {
        Map<Long, Job> found = new HashMap<>();
        ids.forEach(id -> writer.view().jobOrSubjob(id).ifPresent(job -> found.put(id, job)));
        List<Long> missing = ids.stream().filter(id -> !found.containsKey(id)).toList();
        List<Long> subjobs = missing.stream().filter(JobIds::isSubjob).toList();
        Map<Long, Job> whole = new HashMap<>();
        subjobs.forEach(id -> writer.view().job(JobIds.numberOf(id)).ifPresent(array -> whole.put(array.id(), array)));
        List<Long> numbers = missing.stream()
                .map(JobIds::numberOf)
                .filter(number -> !whole.containsKey(number))
                .distinct()
                .toList();
        return history.find(numbers, finishedSince)
                .onSuccess(finished -> finished.forEach(job -> whole.put(job.id(), job)))
                .compose(done -> history.find(subjobs, 0))
                .map(ended -> {
                    Map<Long, Job> stored = ended.stream().collect(Collectors.toMap(Job::id, job -> job));
                    for (long id : missing) {
                        Optional.ofNullable(whole.get(JobIds.numberOf(id)))
                                .flatMap(job -> JobIds.isSubjob(id)
                                        ? Optional.ofNullable(stored.get(id)).or(() -> deletedBeforeStart(job, id))
                                        : Optional.of(job))
                                .ifPresent(job -> found.put(id, job));
                    }
                    return found;
                });
    }

    /** Finds one job, live or finished, and refuses a caller who may not see it. */
    public Future<Job> readable(AuthenticatedCaller caller, long id) {
        return find(List.of(id), historyCutoff())
                .map(found -> readable(found.get(id), JobViewer.of(caller, writer.roleOf(caller), List.of())));
    }

    public Job readable(@Nullable Job job, JobViewer jobViewer) {
        return jobViewer.requireReadable(writer.view().server(), job, true);
    }

    /** Returns the full job id, whose form depends on whether the job is an array. */
    public Future<String> idOf(long number) {
        return idsOf(List.of(number)).map(ids -> ids.get(0));
    }

    public Future<List<String>> idsOf(List<Long> ids) {
        String server = writer.view().server().name();
        return find(ids, 0)
                .otherwise(Map.of())
                .map(found -> ids.stream()
                        .map(id -> Optional.ofNullable(found.get(id))
                                .map(job -> JobIds.format(job, server))
                                .orElseGet(() -> JobIds.format(id, server)))
                        .toList());
    }

    /** Runs a command that refers to other jobs, and retries if one of them finishes during the look-up. */
    <R> Future<R> executeWithRelatives(List<Long> named, Function<ReferencedJobs, StateCommand<R>> command) {
        return find(named, 0)
                .map(ReferencedJobs::new)
                .compose(referencedJobs -> writer.execute(transaction -> {
                    referencedJobs.requireCurrent(transaction.state());
                    return command.apply(referencedJobs).decide(transaction);
                }))
                .recover(failure -> failure instanceof ReferencedJobs.StaleLookupException
                        ? executeWithRelatives(named, command)
                        : Future.failedFuture(failure));
    }

    /** Returns the indices of an array's subjobs that failed or were deleted. */
    public Future<ArrayIndices> failedSubjobs(Job job) {
        JobArray array = job.array();
        if (array == null) {
            throw ErrorCode.INVALID_REQUEST.because("it is not an array");
        }
        Set<Long> live = Set.copyOf(writer.view().childIndex().childrenOf(job.id()));
        return history.succeededSubjobs(job.id())
                .map(succeeded -> ArrayIndices.of(array.submitted().stream()
                        .filter(index -> !array.remaining().contains(index)
                                && !succeeded.contains(index)
                                && !live.contains(JobIds.subjob(job.id(), index)))));
    }

    /** Makes up a record for a subjob that was deleted before it started, since none is stored. */
    private static Optional<Job> deletedBeforeStart(Job array, long id) {
        JobState finished =
                new JobState.Finished(null, new JobOutcome(array.modifiedAt(), null, ResourceUsage.NONE, null));
        return array.array() != null && array.array().submitted().contains(JobIds.indexOf(id))
                ? Optional.of(array.subjob(JobIds.indexOf(id))
                        .withState(finished, array.modifiedAt())
                        .withComment("was deleted"))
                : Optional.empty();
    }
}
