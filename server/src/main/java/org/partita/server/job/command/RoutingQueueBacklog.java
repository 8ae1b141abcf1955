package org.partita.server.job.command;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.partita.core.cluster.Queue;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * An index of the jobs that wait in routing queues.
 *
 * <p>Jobs are grouped by the room that they need under their destinations' limits, so finding a job that can move takes
 * one check for each group. The index only says which jobs to try; each is admitted against the live state. Run as a
 * command, it tries a batch of jobs, oldest first, and replies whether there may be more.
 */
public final class RoutingQueueBacklog implements StateCommand<Boolean> {

    private record BlockedJob(long job, List<QueuedLimitDemand> demands, long deadline) {}

    private final NavigableSet<Long> untried = new TreeSet<>();
    private final Map<Long, BlockedJob> blockedById = new HashMap<>();
    private final Map<List<QueuedLimitDemand>, NavigableSet<Long>> jobsByDemands = new HashMap<>();
    private final NavigableSet<BlockedJob> byDeadline =
            new TreeSet<>(Comparator.comparingLong(BlockedJob::deadline).thenComparingLong(BlockedJob::job));

    /** Marks a job to be tried again. */
    public void add(long job) {
        remove(job);
        untried.add(job);
    }

    public void remove(long job) {
        untried.remove(job);
        BlockedJob blocked = blockedById.remove(job);
        if (blocked != null) {
            byDeadline.remove(blocked);
            jobsByDemands.computeIfPresent(
                    blocked.demands(), (demands, jobs) -> jobs.remove(job) && jobs.isEmpty() ? null : jobs);
        }
    }

    /** Marks all jobs to be tried again, because what they wait for may have changed. */
    public void retryAll() {
        untried.addAll(blockedById.keySet());
        blockedById.clear();
        jobsByDemands.clear();
        byDeadline.clear();
    }

    public boolean isEmpty() {
        return untried.isEmpty() && blockedById.isEmpty();
    }

    public int groupCount() {
        return jobsByDemands.size();
    }

    @Override
    public Boolean decide(Transaction transaction) {
        for (int i = 0;
                i < JobControl.MAX_BATCH_JOBS
                        && !byDeadline.isEmpty()
                        && byDeadline.first().deadline() <= transaction.now();
                i++) {
            add(byDeadline.first().job());
        }
        NavigableMap<Long, List<QueuedLimitDemand>> heads = new TreeMap<>();
        jobsByDemands.keySet().forEach(demands -> addOldestIfRoom(transaction.state(), demands, heads));
        for (int tries = 0; tries < JobControl.MAX_BATCH_JOBS; tries++) {
            if (heads.isEmpty() && untried.isEmpty()) {
                return false;
            }
            if (heads.isEmpty() || (!untried.isEmpty() && untried.first() < heads.firstKey())) {
                tryToRoute(transaction, untried.first());
            } else {
                Map.Entry<Long, List<QueuedLimitDemand>> head = heads.pollFirstEntry();
                if (hasRoom(transaction.state(), head.getValue())) {
                    tryToRoute(transaction, head.getKey());
                }
                addOldestIfRoom(transaction.state(), head.getValue(), heads);
            }
        }
        return true;
    }

    private void addOldestIfRoom(
            ClusterState state, List<QueuedLimitDemand> demands, Map<Long, List<QueuedLimitDemand>> heads) {
        NavigableSet<Long> jobs = jobsByDemands.get(demands);
        if (jobs != null && hasRoom(state, demands)) {
            heads.put(jobs.first(), demands);
        }
    }

    private static boolean hasRoom(ClusterState state, List<QueuedLimitDemand> demands) {
        return demands.stream()
                .anyMatch(demand -> demand.firstExceededLimit(state).isEmpty());
    }

    private void tryToRoute(Transaction transaction, long id) {
        remove(id);
        Job job = transaction
                .state()
                .job(id)
                .filter(live ->
                        live.isPending() && transaction.state().queueOf(live).is(Queue.Type.ROUTE))
                .orElse(null);
        if (job == null) {
            return;
        }
        RoutingQueueResolver.Result result;
        try {
            result = RoutingQueueResolver.retry(transaction.state(), job, transaction.now());
        } catch (Refusal refusal) {
            RunCompletion.terminate(transaction, job, "rejected by all possible destinations (" + refusal.hint() + ")");
            return;
        }
        if (result instanceof RoutingQueueResolver.Routed routed) {
            transaction.put(routed.job(), ChangeAction.ROUTED, Actor.SERVER);
        } else if (result instanceof RoutingQueueResolver.Blocked blocked) {
            keepOrExpire(transaction, job, blocked);
        }
    }

    /** The route_lifetime timeout is checked only here, so a job expires only after a failed attempt. */
    private void keepOrExpire(Transaction transaction, Job job, RoutingQueueResolver.Blocked stays) {
        Queue router = transaction.state().queueOf(job);
        long lifetime = router.settings().find(Queue.ROUTE_LIFETIME).orElse(0L);
        long deadline = lifetime == 0
                        || RoutingQueueResolver.reasonNotToRoute(transaction.state(), job)
                                .isPresent()
                ? Long.MAX_VALUE
                : job.queuedAt() + lifetime;
        if (deadline <= transaction.now()) {
            RunCompletion.terminate(
                    transaction,
                    job,
                    "not routed within the route_lifetime of " + router.name() + " (" + stays.why() + ")");
            return;
        }
        BlockedJob place = new BlockedJob(job.id(), stays.demands(), deadline);
        blockedById.put(job.id(), place);
        byDeadline.add(place);
        jobsByDemands
                .computeIfAbsent(place.demands(), demands -> new TreeSet<>())
                .add(job.id());
    }
}
