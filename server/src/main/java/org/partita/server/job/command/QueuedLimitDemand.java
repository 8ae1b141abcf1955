package org.partita.server.job.command;

import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;

/**
 * The room that a job needs under the limits on queued jobs. Similar jobs have equal demands, so a demand can serve as
 * a key.
 */
record QueuedLimitDemand(List<Need> needs) {

    record Need(Quota quota, long amount) {}

    static QueuedLimitDemand inQueue(ClusterState state, Job job) {
        return of(quotas(state, job).filter(quota -> quota.queue() != null), quota -> quota.takenBy(job));
    }

    static QueuedLimitDemand onServer(ClusterState state, Job job) {
        return of(quotas(state, job).filter(quota -> quota.queue() == null), quota -> quota.takenBy(job));
    }

    /**
     * Returns the extra demand of an altered job. Only growth counts, so a job can still shrink under a limit that was
     * lowered.
     */
    static QueuedLimitDemand ofGrowth(ClusterState state, Job before, Job after) {
        List<Quota> had = quotas(state, before).toList();
        return of(
                quotas(state, after).filter(quota -> quota.family().counts(after)),
                quota -> quota.takenBy(after) - (had.contains(quota) ? quota.takenBy(before) : 0));
    }

    /** Returns the first limit that has too little room. */
    Optional<Quota> firstExceededLimit(ClusterState state) {
        return needs.stream()
                .filter(need -> need.amount()
                        > need.quota().maxAmount() - state.quotas().inUse(need.quota()))
                .map(Need::quota)
                .findFirst();
    }

    void requireRoom(ClusterState state) {
        firstExceededLimit(state).ifPresent(quota -> {
            throw quota.submissionRefusal(state.quotas().inUse(quota));
        });
    }

    static Stream<Quota> quotas(ClusterState state, Job job) {
        return Stream.of(LimitKind.QUEUED, LimitKind.THRESHOLD)
                .flatMap(limitKind -> state.quotas().applyingTo(limitKind, job).stream());
    }

    private static QueuedLimitDemand of(Stream<Quota> quotas, ToLongFunction<Quota> amount) {
        return new QueuedLimitDemand(quotas.map(quota -> new Need(quota, amount.applyAsLong(quota)))
                .filter(need -> need.amount() > 0)
                .toList());
    }
}
