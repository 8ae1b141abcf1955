package org.partita.server.machine.job;

import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.partita.core.job.Job;
import org.partita.core.limit.Family;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;

/** The room that a job needs under the limits on queued jobs. Like jobs need equal openings. */
record Opening(List<Need> needs) {

    record Need(Quota quota, long amount) {}

    static Opening inQueue(ClusterState state, Job job) {
        return of(quotas(state, job).filter(quota -> quota.queue() != null), quota -> quota.takenBy(job));
    }

    static Opening onServer(ClusterState state, Job job) {
        return of(quotas(state, job).filter(quota -> quota.queue() == null), quota -> quota.takenBy(job));
    }

    /** Only growth counts, so a job can shrink under a limit that was lowered. */
    static Opening beyond(ClusterState state, Job before, Job after) {
        List<Quota> had = quotas(state, before).toList();
        return of(
                quotas(state, after).filter(quota -> quota.family().counts(after)),
                quota -> quota.takenBy(after) - (had.contains(quota) ? quota.takenBy(before) : 0));
    }

    /** The first limit that has too little room. */
    Optional<Quota> lack(ClusterState state) {
        return needs.stream()
                .filter(need -> need.amount()
                        > need.quota().mostAmount() - state.quotas().inUse(need.quota()))
                .map(Need::quota)
                .findFirst();
    }

    void require(ClusterState state) {
        lack(state).ifPresent(quota -> {
            throw quota.whenSubmitted(state.quotas().inUse(quota));
        });
    }

    static Stream<Quota> quotas(ClusterState state, Job job) {
        return Stream.of(Family.QUEUED, Family.THRESHOLD).flatMap(family -> state.quotas().of(family, job).stream());
    }

    private static Opening of(Stream<Quota> quotas, ToLongFunction<Quota> amount) {
        return new Opening(quotas.map(quota -> new Need(quota, amount.applyAsLong(quota)))
                .filter(need -> need.amount() > 0)
                .toList());
    }
}
