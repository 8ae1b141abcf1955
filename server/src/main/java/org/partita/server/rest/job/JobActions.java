package org.partita.server.rest.job;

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
import org.partita.core.api.Problem;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobRef;
import org.partita.core.state.Kin;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.SkipSubjobs;
import org.partita.server.writer.Writer;

/** Applies an operation to jobs, and then to their members, a slice at a time. One serves one request. */
final class JobActions {
    private final Writer writer;
    private final JobFinder finder;
    private final Caller caller;
    private final JobControl.Operation operation;
    private final List<Problem> errors = new ArrayList<>();
    private final Deque<Long> members = new ArrayDeque<>();

    JobActions(Writer writer, JobFinder finder, Caller caller, JobControl.Operation operation) {
        this.writer = writer;
        this.finder = finder;
        this.caller = caller;
        this.operation = operation;
    }

    /** Gives a problem for each that is refused. */
    Future<List<Problem>> applyTo(List<JobRef> refs) {
        if (operation.takesSubjobs() && !(operation instanceof JobControl.Delete)) {
            Limit.NAMED_SUBJOBS.check(refs.stream()
                    .filter(JobRef::isRange)
                    .mapToLong(ref -> requireNonNull(ref.indices()).size())
                    .sum());
        }
        Future<?> done = Future.succeededFuture();
        List<JobRef> singles = new ArrayList<>();
        for (JobRef ref : refs) {
            if (ref.indices() != null && !operation.takesSubjobs()) {
                refuse(ref, ErrorCode.INVALID_REQUEST.refusal());
            } else if (ref.isRange() && !(operation instanceof JobControl.Delete)) {
                ref.subjobs().forEach(singles::add);
            } else if (ref.isRange()) {
                done = done.compose(earlier -> skip(ref));
            } else {
                singles.add(ref);
            }
        }
        for (int from = 0; from < singles.size(); from += JobControl.MOST_JOBS) {
            List<JobRef> slice = singles.subList(from, Math.min(singles.size(), from + JobControl.MOST_JOBS));
            done = done.compose(earlier -> named(slice));
        }
        return done.map(errors);
    }

    private Future<?> skip(JobRef range) {
        return writer.execute(new SkipSubjobs(caller, range.number(), requireNonNull(range.indices())))
                .map(members::addAll)
                .transform(result -> {
                    if (result.cause() instanceof Refusal refusal && refusal.code() != ErrorCode.UNAVAILABLE) {
                        refuse(range, refusal);
                    } else if (result.failed()) {
                        return Future.failedFuture(result.cause());
                    }
                    return reachMembers();
                });
    }

    private Future<?> named(List<JobRef> slice) {
        List<Long> ids = slice.stream().map(JobRef::id).toList();
        return finder.find(ids, finder.horizon())
                .compose(known -> finder.execute(
                        operation.relatives(),
                        relatives -> new JobControl(caller, operation.with(relatives), ids, known)))
                .compose(problems -> {
                    Map<Long, JobRef> written =
                            slice.stream().collect(Collectors.toMap(JobRef::id, ref -> ref, (first, again) -> first));
                    problems.forEach(problem -> refuse(requireNonNull(written.get(idOf(problem))), problem.refusal()));
                    List<Long> heads = enlistMembers(ids, problems);
                    // A job that had members was still live, and so could not be erased.
                    return reachMembers()
                            .compose(reached -> heads.isEmpty()
                                            || !(operation instanceof JobControl.Delete delete && delete.history())
                                    ? Future.succeededFuture()
                                    : finder.find(heads, 0)
                                            .compose(known ->
                                                    writer.execute(new JobControl(caller, operation, heads, known))));
                });
    }

    /** A member that has finished meanwhile is no error. */
    private Future<Void> reachMembers() {
        if (members.isEmpty()) {
            return Future.succeededFuture();
        }
        List<Long> slice = Stream.generate(members::pop)
                .limit(Math.min(members.size(), JobControl.MOST_JOBS))
                .toList();
        return writer.execute(new JobControl(caller, operation.forMembers().orElseThrow(), slice, Map.of()))
                .compose(problems -> {
                    enlistMembers(slice, problems);
                    return reachMembers();
                });
    }

    /** Gives those that have any. */
    private List<Long> enlistMembers(List<Long> ids, List<Problem> problems) {
        Set<Long> refused = problems.stream().map(JobActions::idOf).collect(Collectors.toSet());
        Kin kin = writer.view().kin();
        List<Long> heads = ids.stream()
                .distinct()
                .filter(id -> !refused.contains(id)
                        && operation.forMembers().isPresent()
                        && (operation.reachesChildren()
                                || writer.view().job(id).filter(Job::isArray).isPresent())
                        && !kin.membersOf(id).isEmpty())
                .toList();
        heads.forEach(head -> members.addAll(kin.membersOf(head)));
        return heads;
    }

    private static long idOf(Problem problem) {
        return JobFinder.number(requireNonNull(problem.job()));
    }

    private void refuse(JobRef ref, Refusal refusal) {
        errors.add(Problem.of(refusal, ref.text(writer.view().server().name())));
    }
}
