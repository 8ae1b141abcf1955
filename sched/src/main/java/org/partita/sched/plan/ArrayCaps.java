package org.partita.sched.plan;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.partita.core.fit.ArrayFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;
import org.partita.sched.timeline.Span;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;

/** Holds each array to its max_run_subjobs during one pass. */
final class ArrayCaps implements Gate {
    private final ClusterState state;
    private final Map<Long, Integer> started = new HashMap<>();

    ArrayCaps(ClusterState state) {
        this.state = state;
    }

    @Override
    public Optional<Reason> bars(Line line) {
        return ArrayFit.check(
                state,
                line.first(),
                started.getOrDefault(JobIds.numberOf(line.first().id()), 0));
    }

    /** The last second in which the subjobs on a timeline leave no room for one more of their array; else now. */
    static long fullUntil(Board board, Job job) {
        long array = JobIds.numberOf(job.id());
        Optional<Long> most = job.isSubjob() && job.isPending()
                ? board.state()
                        .job(array)
                        .flatMap(found -> found.spec().options().find(JobAttributes.MAX_RUN_SUBJOBS))
                : Optional.empty();
        return most.flatMap(cap -> board.timeline().byEnd().stream()
                        .filter(span -> JobIds.isSubjob(span.job()) && JobIds.numberOf(span.job()) == array)
                        .collect(Collectors.toMap(
                                Span::job, span -> span.window().until(), Math::max))
                        .values()
                        .stream()
                        .sorted(Comparator.reverseOrder())
                        .skip(Math.max(0, cap - 1))
                        .findFirst())
                .map(end -> Math.max(board.now(), end - 1))
                .orElse(board.now());
    }

    @Override
    public void started(Job job) {
        if (job.isSubjob() && job.isPending()) {
            started.merge(JobIds.numberOf(job.id()), 1, Integer::sum);
        }
    }
}
