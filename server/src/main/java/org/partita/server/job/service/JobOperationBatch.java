package org.partita.server.job.service;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobRef;
import org.partita.core.state.ChildIndex;
import org.partita.server.job.command.DeleteUnstartedSubjobs;
import org.partita.server.job.command.JobControl;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.Writer;

/**
 * Applies an operation to jobs, and then to their members (subjobs and children), a slice at a time. Each instance
 * serves one request.
 */
public final class JobOperationBatch {
    private final Writer writer;
    private final JobFinder finder;
    private final AuthenticatedCaller caller;
    private final JobControl.Operation operation;
    private final List<ProblemDetails> errors = new ArrayList<>();
    private final Deque<Long> pendingMembers = new ArrayDeque<>();

    public JobOperationBatch(
            Writer writer, JobFinder finder, AuthenticatedCaller caller, JobControl.Operation operation) {
        this.writer = writer;
        this.finder = finder;
        this.caller = caller;
        this.operation = operation;
    }

    /** Returns a problem for each job that is refused. */
    public Future<List<ProblemDetails>> applyTo(List<JobRef> refs) {
        if (operation.acceptsSubjobIds() && !(operation instanceof JobControl.Delete)) {
            InputLimit.NAMED_SUBJOBS.check(refs.stream()
                    .filter(JobRef::isRange)
                    .mapToLong(ref -> requireNonNull(ref.indices()).size())
                    .sum());
        }
        Future<?> done = Future.succeededFuture();
        List<JobRef> singles = new ArrayList<>();
        for (JobRef ref : refs) {
            if (ref.indices() != null && !operation.acceptsSubjobIds()) {
                recordRefusal(ref, ErrorCode.INVALID_REQUEST.refusal());
            } else if (ref.isRange() && !(operation instanceof JobControl.Delete)) {
                ref.subjobs().forEach(singles::add);
            } else if (ref.isRange()) {
                done = done.compose(earlier -> deleteRange(ref));
            } else {
                singles.add(ref);
            }
        }
        for (int from = 0; from < singles.size(); from += JobControl.MAX_BATCH_JOBS) {
            List<JobRef> slice = singles.subList(from, Math.min(singles.size(), from + JobControl.MAX_BATCH_JOBS));
            done = done.compose(earlier -> applyToSlice(slice));
        }
        return done.map(errors);
    }

    private Future<?> deleteRange(JobRef range) {
        return writer.execute(new DeleteUnstartedSubjobs(caller, range.number(), requireNonNull(range.indices())))
                .map(pendingMembers::addAll)
                .transform(result -> {
                    if (result.cause() instanceof Refusal refusal && refusal.code() != ErrorCode.UNAVAILABLE) {
                        recordRefusal(range, refusal);
                    } else if (result.failed()) {
                        return Future.failedFuture(result.cause());
                    }
                    return applyToMembers();
                });
    }

    private Future<?> applyToSlice(List<JobRef> slice) {
        List<Long> ids = slice.stream().map(JobRef::id).toList();
        return finder.find(ids, finder.historyCutoff())
                .compose(known -> finder.executeWithRelatives(
                        operation.referencedJobIds(),
                        referencedJobs -> new JobControl(caller, operation.with(referencedJobs), ids, known)))
                .compose(problems -> {
                    Map<Long, JobRef> written =
                            slice.stream().collect(Collectors.toMap(JobRef::id, ref -> ref, (first, again) -> first));
                    problems.forEach(problemDetails -> recordRefusal(
                            requireNonNull(written.get(idOf(problemDetails))), problemDetails.toRefusal()));
                    List<Long> parents = queueMembers(ids, problems);
                    // A job that had members was still live, so its history could not be erased the first time.
                    return applyToMembers()
                            .compose(reached -> parents.isEmpty()
                                            || !(operation instanceof JobControl.Delete delete && delete.history())
                                    ? Future.succeededFuture()
                                    : finder.find(parents, 0)
                                            .compose(known ->
                                                    writer.execute(new JobControl(caller, operation, parents, known))));
                });
    }

    /** It is not an error if a member has finished in the meantime. */
    private Future<Void> applyToMembers() {
        if (pendingMembers.isEmpty()) {
            return Future.succeededFuture();
        }
        List<Long> slice = Stream.generate(pendingMembers::pop)
                .limit(Math.min(pendingMembers.size(), JobControl.MAX_BATCH_JOBS))
                .toList();
        return writer.execute(
                        new JobControl(caller, operation.forSubjobsAndChildren().orElseThrow(), slice, Map.of()))
                .compose(problems -> {
                    queueMembers(slice, problems);
                    return applyToMembers();
                });
    }

    /** Queues the jobs' members, and returns the jobs that have any. */
    private List<Long> queueMembers(List<Long> ids, List<ProblemDetails> problems) {
        Set<Long> refused = problems.stream().map(JobOperationBatch::idOf).collect(Collectors.toSet());
        ChildIndex childIndex = writer.view().childIndex();
        List<Long> parents = ids.stream()
                .distinct()
                .filter(id -> !refused.contains(id)
                        && operation.forSubjobsAndChildren().isPresent()
                        && (operation.appliesToChildren()
                                || writer.view().job(id).filter(Job::isArray).isPresent())
                        && !childIndex.childrenOf(id).isEmpty())
                .toList();
        parents.forEach(head -> pendingMembers.addAll(childIndex.childrenOf(head)));
        return parents;
    }

    private static long idOf(ProblemDetails problemDetails) {
        return JobFinder.parseId(requireNonNull(problemDetails.job()));
    }

    private void recordRefusal(JobRef ref, Refusal refusal) {
        errors.add(ProblemDetails.of(refusal, ref.text(writer.view().server().name())));
    }
}
