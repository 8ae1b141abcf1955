package org.partita.server.tree;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Capacity;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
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

    Optional<Relief> relief() {
        return starved.stream()
                .filter(job -> job.dependencies().named().isEmpty())
                .map(this::pathTo)
                .sorted(Jam::olderBranchFirst)
                .flatMap(path -> reliefFor(path).stream())
                .findFirst();
    }

    private Optional<Relief> reliefFor(List<Job> path) {
        Job needy = path.get(path.size() - 1);
        Set<Long> spared = path.stream().map(Job::id).collect(Collectors.toSet());
        Map<Boolean, List<Job>> byRequeueable = holders.stream()
                .collect(Collectors.partitioningBy(job -> !spared.contains(job.id()) && isRerunnableThroughout(job)));
        if (!wouldFit(needy, requireNonNull(byRequeueable.get(false)))) {
            return Optional.empty();
        }
        return requireNonNull(byRequeueable.get(true)).stream()
                .map(this::pathTo)
                .max(Jam::olderBranchFirst)
                .map(youngest -> new Relief(topmost(youngest, spared), needy));
    }

    /** The highest job above a holder that is stuck too and can take its subtree with it. */
    private Job topmost(List<Job> path, Set<Long> spared) {
        int top = path.size() - 1;
        while (top > 0
                && canGo(path.get(top - 1), spared)
                && !path.get(top).isSubjob()
                && requireNonNull(path.get(top).lineage()).run() > 0) {
            top--;
        }
        return path.get(top);
    }

    private boolean canGo(Job job, Set<Long> spared) {
        return job.waitPhase() == Run.Wait.WAITING
                && standstill.isStuck(job)
                && !spared.contains(job.id())
                && isRerunnableThroughout(job);
    }

    /** Whatever has started beneath a requeued job is run again too. */
    private boolean isRerunnableThroughout(Job job) {
        return view.subtree(job).allMatch(each -> each.spec().rerunnable() || !each.hasStarted());
    }

    private boolean wouldFit(Job job, List<Job> staying) {
        Map<String, Resources> held = staying.stream()
                .flatMap(holder -> holder.activeRun().orElseThrow().heldParts().stream())
                .collect(Collectors.toMap(Placement.Part::node, Placement.Part::taken, Resources::plus));
        Queue queue = view.queueOf(job);
        List<Node> nodes = view.nodes()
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
        return Capacity.mightHold(view, Scheduled.request(view, job), nodes);
    }

    /** From the root down. */
    private List<Job> pathTo(Job job) {
        Deque<Job> path = new ArrayDeque<>(List.of(job));
        while (path.getFirst().head().isPresent()) {
            path.addFirst(view.job(path.getFirst().head().orElseThrow()).orElseThrow());
        }
        return List.copyOf(path);
    }

    private static int olderBranchFirst(List<Job> a, List<Job> b) {
        return Arrays.compare(
                a.stream().mapToLong(Job::id).toArray(),
                b.stream().mapToLong(Job::id).toArray());
    }
}
