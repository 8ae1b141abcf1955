package org.partita.server.rest.job;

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
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobRef;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Usage;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.job.Relatives;
import org.partita.server.status.Audience;
import org.partita.server.store.History;
import org.partita.server.writer.Writer;

/** Finds jobs by id, in the read view or else in history. */
public final class JobFinder {
    private final Writer writer;
    private final History history;

    public JobFinder(Writer writer, History history) {
        this.writer = writer;
        this.history = history;
    }

    static JobRef ref(String id) {
        return JobRef.parse(id).orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("'" + id + "' is not a job id"));
    }

    public static long number(String id) {
        return JobIds.number(id).orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("'" + id + "' is not a job id"));
    }

    public long horizon() {
        return History.horizon(writer.view().server(), writer.now());
    }

    /**
     * A job leaves the view only after its end is committed, so one that is in neither place does not exist. A subjob
     * is there for as long as its array is.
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
                                        ? Optional.ofNullable(stored.get(id)).or(() -> skipped(job, id))
                                        : Optional.of(job))
                                .ifPresent(job -> found.put(id, job));
                    }
                    return found;
                });
    }

    /** One job, live or finished, if the caller may see it. */
    public Future<Job> readable(Caller caller, long id) {
        return find(List.of(id), horizon())
                .map(found -> readable(found.get(id), Audience.of(caller, writer.role(caller), List.of())));
    }

    Job readable(@Nullable Job job, Audience audience) {
        return audience.readable(writer.view().server(), job, true);
    }

    /** The full id, which says whether it is an array. */
    Future<String> idOf(long number) {
        return idsOf(List.of(number)).map(ids -> ids.get(0));
    }

    Future<List<String>> idsOf(List<Long> ids) {
        String server = writer.view().server().name();
        return find(ids, 0)
                .otherwise(Map.of())
                .map(found -> ids.stream()
                        .map(id -> Optional.ofNullable(found.get(id))
                                .map(job -> JobIds.format(job, server))
                                .orElseGet(() -> JobIds.format(id, server)))
                        .toList());
    }

    /** Runs a command that names other jobs, again if one of them finishes while it is looked up. */
    <R> Future<R> execute(List<Long> named, Function<Relatives, Command<R>> command) {
        return find(named, 0)
                .map(Relatives::new)
                .compose(relatives -> writer.execute(step -> {
                    relatives.requireCurrent(step.state());
                    return command.apply(relatives).decide(step);
                }))
                .recover(failure ->
                        failure instanceof Relatives.Outdated ? execute(named, command) : Future.failedFuture(failure));
    }

    /** The subjobs of an array that have failed, or were deleted. */
    Future<Indices> failedIn(Job job) {
        JobArray array = job.array();
        if (array == null) {
            throw ErrorCode.INVALID_REQUEST.because("it is not an array");
        }
        Set<Long> live = Set.copyOf(writer.view().kin().membersOf(job.id()));
        return history.succeededIn(job.id())
                .map(succeeded -> Indices.of(array.submitted().stream()
                        .filter(index -> !array.remaining().contains(index)
                                && !succeeded.contains(index)
                                && !live.contains(JobIds.subjob(job.id(), index)))));
    }

    /** A subjob that was deleted before it started has no record. */
    private static Optional<Job> skipped(Job array, long id) {
        JobState finished = new JobState.Finished(null, new Outcome(array.modifiedAt(), null, Usage.NONE, null));
        return array.array() != null && array.array().submitted().contains(JobIds.indexOf(id))
                ? Optional.of(array.subjob(JobIds.indexOf(id))
                        .in(finished, array.modifiedAt())
                        .withComment("was deleted"))
                : Optional.empty();
    }
}
