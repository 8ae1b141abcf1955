package org.partita.server.tree;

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
import org.partita.core.fit.Capacity;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.request.Request;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * The waiting jobs of one partition hold the memory that the jobs they wait for need. The oldest branch of the oldest tree
 * is always let through, so that work is finished however often this happens.
 *
 * @param holders all stuck
 */
record Jam(ClusterState view, Standstill standstill, List<Job> holders, List<Job> starved) {
    /** A job to requeue, and the one that needs its room. */
    record Relief(Job victim, Job needy) {}

    /** Whether no starved job would fit even once all other jobs had ended, waiting ones too. */
    boolean outlastsTheRest() {
        return kinds().noneMatch(job -> wouldFit(job, holders));
    }

    Optional<Relief> relief() {
        Set<Long> fixed = notRerunnableThroughout();
        return kinds().filter(job -> job.dependencies().named().isEmpty())
                .map(this::pathTo)
                .sorted(Comparator.comparing(Jam::turn, Arrays::compare))
                .flatMap(path -> reliefFor(path, fixed).stream())
                .findFirst();
    }

    /** Like children of one parent fare alike, so the oldest stands for them all. */
    private Stream<Job> kinds() {
        return starved.stream()
                .collect(Collectors.toMap(
                        job -> List.of(job.head(), JobClass.of(job)),
                        job -> job,
                        BinaryOperator.minBy(Comparator.comparingLong(Job::id))))
                .values()
                .stream();
    }

    private Optional<Relief> reliefFor(List<Job> path, Set<Long> fixed) {
        Job needy = path.get(path.size() - 1);
        // A victim waits for the needy job's end, which comes after that of its members.
        Set<Long> spared =
                Stream.concat(path.stream(), view.subtree(needy)).map(Job::id).collect(Collectors.toSet());
        Predicate<Job> requeueable =
                job -> job.waitPhase() == Run.Wait.WAITING && !spared.contains(job.id()) && !fixed.contains(job.id());
        if (holders.stream().noneMatch(requeueable)
                || !wouldFit(
                        needy, holders.stream().filter(requeueable.negate()).toList())) {
            return Optional.empty();
        }

        return holders.stream()
                .filter(requeueable)
                .map(this::pathTo)
                .max(Comparator.comparing(Jam::ids, Arrays::compare))
                .map(youngest -> new Relief(topmost(youngest, requeueable), needy));
    }

    /** The highest job above a holder that is stuck too and can take its subtree with it. */
    private Job topmost(List<Job> path, Predicate<Job> requeueable) {
        int top = path.size() - 1;
        while (top > 0
                && standstill.isStuck(path.get(top - 1))
                && requeueable.test(path.get(top - 1))
                && !path.get(top).isSubjob()
                && requireNonNull(path.get(top).lineage()).run() > 0) {
            top--;
        }
        return path.get(top);
    }

    /** Whatever has started beneath a requeued job is run again too, so one that cannot be protects all above it. */
    private Set<Long> notRerunnableThroughout() {
        Set<Long> fixed = new HashSet<>();
        for (Job job : standstill.needed()) {
            Optional<Job> next = Optional.of(job).filter(each -> !each.spec().rerunnable() && each.hasStarted());
            while (next.isPresent() && fixed.add(next.get().id())) {
                next = above(next.get());
            }
        }
        return fixed;
    }

    private Optional<Job> above(Job job) {
        return job.head().isPresent() ? view.job(job.head().getAsLong()) : Optional.empty();
    }

    private boolean wouldFit(Job job, List<Job> beside) {
        List<Job> staying =
                beside.stream().filter(holder -> holder.id() != job.id()).toList();
        Map<String, Resources> held =
                byNode(staying.stream().flatMap(holder -> holder.activeRun().orElseThrow().heldParts().stream()));
        Request request = Scheduled.request(view, job);
        return job.activeRun()
                        .map(run -> fitsItsNodes(run, held))
                        .orElseGet(() -> Capacity.mightHold(view, request, nodesFor(view.queueOf(job), held)))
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

    /** With what is held taken off. */
    private List<Node> nodesFor(Queue queue, Map<String, Resources> held) {
        return view.nodes()
                .filter(node -> node.isInService()
                        && (NodeFit.serves(view, node, queue)
                                || view.reservations()
                                        .share(queue.name(), node.name())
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

    private boolean fitsPool(Reason.Level level, Resources available, Stream<Job> staying, Request request) {
        Resources held = staying.map(holder -> holder.activeRun().orElseThrow())
                .map(run -> run.held(run.pooled()))
                .reduce(Resources.NONE, Resources::plus);
        return PoolFit.check(view.catalog(), level, available, held, request).isEmpty();
    }

    /** From the root down. */
    private List<Job> pathTo(Job job) {
        Deque<Job> path = new ArrayDeque<>(List.of(job));
        for (Optional<Job> next = above(job); next.isPresent(); next = above(next.get())) {
            path.addFirst(next.get());
        }
        return List.copyOf(path);
    }

    private static long[] ids(List<Job> path) {
        return path.stream().mapToLong(Job::id).toArray();
    }

    /** A job is let through after its members: an array's next subjob is younger than those that have started. */
    private static long[] turn(List<Job> path) {
        return LongStream.concat(Arrays.stream(ids(path)), LongStream.of(Long.MAX_VALUE))
                .toArray();
    }
}
