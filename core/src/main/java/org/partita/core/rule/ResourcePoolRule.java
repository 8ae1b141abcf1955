package org.partita.core.rule;

import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.request.ResourceRequest;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** A job must fit in what is free of the resources_available of its queue and of the server. */
final class ResourcePoolRule implements StartRule {
    @Override
    public Optional<Reason> check(ClusterState state, Job job, long now) {
        Resources ofQueue = state.queueOf(job).settings().resources(Queue.RESOURCES_AVAILABLE);
        Resources ofServer = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        ResourceRequest request = EffectiveRequest.of(state, job);
        Resources inQueue = state.queueTotals(job.queue()).assigned();
        return PoolFit.check(state.catalog(), Reason.Level.QUEUE, ofQueue, inQueue, request)
                .or(() -> PoolFit.check(
                        state.catalog(),
                        Reason.Level.SERVER,
                        ofServer,
                        state.serverTotals().assigned(),
                        request))
                .or(() -> PoolFit.checkOverflow(
                        PoolFit.pooled(state.catalog(), request),
                        state.serverTotals().assigned()));
    }

    @Override
    public Kind kind() {
        return Kind.PLANNED;
    }
}
