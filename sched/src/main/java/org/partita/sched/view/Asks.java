package org.partita.sched.view;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.request.Select;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.sched.explain.Prospects;
import org.partita.sched.place.Demand;
import org.partita.sched.place.Scopes;
import org.partita.sched.place.Terms;
import org.partita.sched.timeline.Length;
import org.partita.sched.timeline.Timeline;

/** Works out what jobs ask for under one configuration, and does the work once for jobs that differ only in walltime. */
final class Asks {
    private record Key(String queue, Select select, Place place, Resources pooled) {}

    private final ClusterState state;
    private final Set<String> partitions;
    private final Timeline timeline;
    private final Terms terms;
    private final Prospects prospects;
    private final Map<Key, Demand> demands = new HashMap<>();

    Asks(ClusterState state, List<String> partitions, Timeline timeline) {
        this.state = state;
        this.partitions = Set.copyOf(partitions);
        this.timeline = timeline;
        Scopes scopes = new Scopes(state, timeline.fleet());
        terms = new Terms(state.catalog(), timeline.fleet(), scopes);
        prospects = new Prospects(state, timeline.fleet(), scopes);
    }

    Prospects prospects() {
        return prospects;
    }

    int demandsKept() {
        return demands.size();
    }

    /** Empty for a job that is another scheduler's, or that the server is about to route. */
    Optional<Ask> of(Job job) {
        return state.queue(job.queue())
                .filter(queue -> partitions.contains(queue.partition()))
                .filter(queue -> queue.is(Queue.Type.EXECUTION) || !queue.isStarted())
                .map(queue -> of(queue, job.request()));
    }

    private Ask of(Queue queue, Request request) {
        Key key = new Key(queue.name(), request.select(), request.place(), PoolFit.pooled(state.catalog(), request));
        Demand demand = demands.computeIfAbsent(
                key,
                absent -> new Demand(
                        terms.of(queue, key.select()), key.place(), timeline.poolsOf(key.queue()), key.pooled()));
        Resources ofQueue = queue.settings().resources(Queue.RESOURCES_AVAILABLE);
        Resources ofServer = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        Optional<Reason> never = whenIdle(Reason.Level.QUEUE, ofQueue, request)
                .or(() -> whenIdle(Reason.Level.SERVER, ofServer, request));
        return new Ask(queue, queue.priority(), demand, Length.of(request), never);
    }

    private Optional<Reason> whenIdle(Reason.Level level, Resources available, Request request) {
        return PoolFit.check(state.catalog(), level, available, Resources.NONE, request);
    }
}
