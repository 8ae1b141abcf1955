package org.partita.server.tree.wait;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.CapacityEstimate;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.ResourceRequest;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * A deadlock in one partition, which the manual calls a jam: waiting jobs keep the memory that the jobs they wait for
 * need.
 *
 * <p>It is resolved by requeueing one victim at a time. Starved jobs are tried oldest first, by the ids on their paths
 * from the root. A starved job is chosen if it would fit once all waiters that can be requeued were gone; its own
 * ancestors and descendants are never requeued. The victim is the youngest of those waiters, or its highest ancestor
 * that is stuck and can be requeued with it. The oldest branch of the oldest tree is always let through, so work
 * finishes however often deadlocks occur.
 *
 * @param holders the stuck waiting jobs that keep resources
 * @param starved the jobs that cannot start or resume because of them
 */
record Deadlock(ClusterState view, StuckJobAnalysis analysis, List<Job> holders, List<Job> starved) {
    /** A job to requeue, and the starved job that needs its resources. */
    record Resolution(Job victim, Job starvedJob) {}

    /**
     * Whether no starved job would fit even after all other jobs had ended, including waiting jobs that are not stuck.
     */
    boolean persistsAfterOthersEnd() {
        return representativeStarvedJobs().noneMatch(job -> wouldFit(job, holders));
    }

    Optional<Resolution> findResolution() {
        Set<Long> protectedIds = jobsProtectedFromRequeue();
        return representativeStarvedJobs()
                .filter(job -> job.dependencies().named().isEmpty())
                .map(this::pathFromRoot)
                .sorted(Comparator.comparing(Deadlock::priorityKey, Arrays::compare))
                .flatMap(path -> resolutionFor(path, protectedIds).stream())
                .findFirst();
    }

    /** Children of one parent that are in the same job class behave alike, so the oldest represents them all. */
    private Stream<Job> representativeStarvedJobs() {
        return starved.stream()
                .collect(Collectors.toMap(
                        job -> List.of(job.parentOrArrayId(), JobClass.of(job)),
                        job -> job,
                        BinaryOperator.minBy(Comparator.comparingLong(Job::id))))
                .values()
                .stream();
    }

    private Optional<Resolution> resolutionFor(List<Job> path, Set<Long> protectedIds) {
        Job starvedJob = path.get(path.size() - 1);
        // A victim waits for the starved job to end, which needs that job's descendants to end first, so they cannot be
        // victims.
        Set<Long> spared = Stream.concat(path.stream(), view.subtree(starvedJob))
                .map(Job::id)
                .collect(Collectors.toSet());
        Predicate<Job> requeueable = job -> job.waitPhase() == Run.WaitPhase.WAITING
                && !spared.contains(job.id())
                && !protectedIds.contains(job.id());
        if (holders.stream().noneMatch(requeueable)
                || !wouldFit(
                        starvedJob,
                        holders.stream().filter(requeueable.negate()).toList())) {
            return Optional.empty();
        }

        return holders.stream()
                .filter(requeueable)
                .map(this::pathFromRoot)
                .max(Comparator.comparing(Deadlock::ids, Arrays::compare))
                .map(youngest -> new Resolution(highestRequeueableAncestor(youngest, requeueable), starvedJob));
    }

    /** Climbs from a waiter to its highest ancestor that is also stuck and can be requeued with its subtree. */
    private Job highestRequeueableAncestor(List<Job> path, Predicate<Job> requeueable) {
        int top = path.size() - 1;
        while (top > 0
                && analysis.isStuck(path.get(top - 1))
                && requeueable.test(path.get(top - 1))
                && !path.get(top).isSubjob()
                && requireNonNull(path.get(top).lineage()).run() > 0) {
            top--;
        }
        return path.get(top);
    }

    /**
     * Requeueing a job also reruns every started job below it, so a started job that is not rerunnable protects all its
     * ancestors.
     */
    private Set<Long> jobsProtectedFromRequeue() {
        Set<Long> protectedIds = new HashSet<>();
        for (Job job : analysis.needed()) {
            Optional<Job> next = Optional.of(job).filter(each -> !each.spec().rerunnable() && each.hasStarted());
            while (next.isPresent() && protectedIds.add(next.get().id())) {
                next = parentOf(next.get());
            }
        }
        return protectedIds;
    }

    private Optional<Job> parentOf(Job job) {
        return job.parentOrArrayId().isPresent()
                ? view.job(job.parentOrArrayId().getAsLong())
                : Optional.empty();
    }

    private boolean wouldFit(Job job, List<Job> remainingHolders) {
        List<Job> staying = remainingHolders.stream()
                .filter(holder -> holder.id() != job.id())
                .toList();
        Map<String, Resources> held =
                byNode(staying.stream().flatMap(holder -> holder.activeRun().orElseThrow().retainedParts().stream()));
        ResourceRequest request = EffectiveRequest.of(view, job);
        return job.activeRun()
                        .map(run -> fitsItsNodes(run, held))
                        .orElseGet(() -> CapacityEstimate.mightFit(view, request, nodesFor(view.queueOf(job), held)))
                && fitsPool(
                        Reason.Level.SERVER,
                        view.server().settings().resources(Server.RESOURCES_AVAILABLE),
                        staying.stream(),
                        request)
                && fitsPool(
                        Reason.Level.QUEUE,
                        view.queueOf(job).settings().resources(Queue.RESOURCES_AVAILABLE),
                        staying.stream().filter(holder -> holder.queue().equals(job.queue())),
                        request);
    }

    private boolean fitsItsNodes(Run suspended, Map<String, Resources> held) {
        return byNode(suspended.placement().parts().stream()).entrySet().stream()
                .allMatch(taken -> view.node(taken.getKey())
                        .filter(node -> NodeFit.shortfall(
                                        node.available(),
                                        held.getOrDefault(node.name(), Resources.NONE),
                                        taken.getValue())
                                .isEmpty())
                        .isPresent());
    }

    /** Returns the queue's nodes, with the resources that waiters keep subtracted from what is available. */
    private List<Node> nodesFor(Queue queue, Map<String, Resources> held) {
        return view.nodes()
                .filter(node -> node.isInService()
                        && (NodeFit.serves(view, node, queue)
                                || view.reservations()
                                        .reservedOnNode(queue.name(), node.name())
                                        .isPresent()))
                .map(node -> node.with(node.settings()
                        .with(
                                Node.RESOURCES_AVAILABLE,
                                node.available().plus(held.getOrDefault(node.name(), Resources.NONE), -1))))
                .toList();
    }

    private static Map<String, Resources> byNode(Stream<Placement.Part> parts) {
        return parts.collect(Collectors.toMap(Placement.Part::node, Placement.Part::taken, Resources::plus));
    }

    private boolean fitsPool(Reason.Level level, Resources available, Stream<Job> staying, ResourceRequest request) {
        Resources held = staying.map(holder -> holder.activeRun().orElseThrow())
                .map(run -> run.retained(run.pooled()))
                .reduce(Resources.NONE, Resources::plus);
        return PoolFit.check(view.catalog(), level, available, held, request).isEmpty();
    }

    private List<Job> pathFromRoot(Job job) {
        Deque<Job> path = new ArrayDeque<>(List.of(job));
        for (Optional<Job> next = parentOf(job); next.isPresent(); next = parentOf(next.get())) {
            path.addFirst(next.get());
        }
        return List.copyOf(path);
    }

    private static long[] ids(List<Job> path) {
        return path.stream().mapToLong(Job::id).toArray();
    }

    /**
     * Sorts a job after its subjobs and children, because an array's next subjob is younger than those that have
     * started.
     */
    private static long[] priorityKey(List<Job> path) {
        return LongStream.concat(Arrays.stream(ids(path)), LongStream.of(Long.MAX_VALUE))
                .toArray();
    }
}
