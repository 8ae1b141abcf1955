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
import org.partita.sched.timeline.TimelineSpan;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.PassContext;

/** Enforces each array's max_run_subjobs during one pass. */
final class ArrayRunLimitGate implements StartGate {
    private final ClusterState state;
    private final Map<Long, Integer> recordStart = new HashMap<>();

    ArrayRunLimitGate(ClusterState state) {
        this.state = state;
    }

    @Override
    public Optional<Reason> blockingReason(JobClassQueue classQueue) {
        return ArrayFit.check(
                state,
                classQueue.first(),
                recordStart.getOrDefault(JobIds.numberOf(classQueue.first().id()), 0));
    }

    /**
     * Returns the last second in which the subjobs on the timeline keep the job's array at its limit, or now if they do
     * not.
     */
    static long fullUntil(PassContext context, Job job) {
        long array = JobIds.numberOf(job.id());
        Optional<Long> limit = job.isSubjob() && job.isPending()
                ? context.state()
                        .job(array)
                        .flatMap(found -> found.spec().options().find(JobAttributes.MAX_RUN_SUBJOBS))
                : Optional.empty();
        return limit.flatMap(cap -> context.timeline().spansByEnd().stream()
                        .filter(span -> JobIds.isSubjob(span.job()) && JobIds.numberOf(span.job()) == array)
                        .collect(Collectors.toMap(
                                TimelineSpan::job, span -> span.window().until(), Math::max))
                        .values()
                        .stream()
                        .sorted(Comparator.reverseOrder())
                        .skip(Math.max(0, cap - 1))
                        .findFirst())
                .map(end -> Math.max(context.now(), end - 1))
                .orElse(context.now());
    }

    @Override
    public void recordStart(Job job) {
        if (job.isSubjob() && job.isPending()) {
            recordStart.merge(JobIds.numberOf(job.id()), 1, Integer::sum);
        }
    }
}
