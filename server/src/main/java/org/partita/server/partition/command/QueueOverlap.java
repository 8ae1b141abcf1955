package org.partita.server.partition.command;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.LendingSettings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.Refusal;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitKind;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.Chunk;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * Groups the queues that are in no partition by whether they compete for hosts.
 *
 * <p>A queue can use the nodes that could take a chunk of one of its jobs, or of a job that requests only the defaults.
 * When two queues can use the same host, their groups are merged. Resource amounts and access lists are ignored, so the
 * result may overstate the overlap.
 */
public final class QueueOverlap {
    private static final int MAX_CACHED_KEYS = 10_000;

    /** A set of queues and their nodes, for which no other queue competes. */
    public record Group(List<String> queues, List<Node> nodes) {}

    /** Everything that determines which nodes a chunk can use. */
    private record MatchKey(String queue, Resources matched, Set<String> consumed) {}

    private final ClusterState state;
    private final List<Node> nodes;
    private final Map<String, List<Node>> nodesByHost;
    private final Map<String, String> firstQueueByHost = new HashMap<>();
    private final Map<String, Set<String>> groupByQueue = new LinkedHashMap<>();
    private final Set<MatchKey> seenKeys = new HashSet<>();
    private int mergeCount;

    /** The result is valid until the configuration changes. */
    public QueueOverlap(ClusterState state) {
        this.state = state;
        nodes = state.nodes()
                .filter(node -> node.partition().equals(Partition.DEFAULT))
                .toList();
        nodesByHost = nodes.stream().collect(Collectors.groupingBy(Node::host));
        state.queues()
                .filter(queue -> isConsidered(queue) && queue.isEnabled())
                .forEach(queue -> addRequest(queue, defaultRequest(queue)));
        state.jobs().forEach(this::add);
    }

    /**
     * Describes a setting that makes the jobs of all groups compete even without shared nodes, so that one scheduler
     * has to order them all.
     */
    public static Optional<String> sharedConstraint(ClusterState state) {
        Settings server = state.server().settings();
        Settings policy = state.defaultSched().settings();
        LendingSettings lending = state.lending(Partition.DEFAULT);
        if (server.has(Server.RESOURCES_AVAILABLE) || state.quotas().hasServerLimits(LimitKind.RUN)) {
            return Optional.of("the server's resources_available or run limits");
        }
        if (policy.has(PolicyAttributes.SERVER_DYN_RES)) {
            return Optional.of("server_dyn_res");
        }
        if (lending.isLendingEnabled() || lending.isBorrowingEnabled()) {
            return Optional.of("the server's lend_enable or borrow_enable");
        }
        return policy.find(PolicyAttributes.BACKFILL_DEPTH)
                .or(() -> server.find(Server.BACKFILL_DEPTH))
                .filter(depth -> depth == 0)
                .map(depth -> "a backfill_depth of 0");
    }

    /** Adds a job's nodes to its queue's group, and returns whether that merged any groups. */
    public boolean add(Job job) {
        int before = mergeCount;
        state.queue(job.queue())
                .filter(this::isConsidered)
                .ifPresent(queue -> job.activeRun()
                        .ifPresentOrElse(
                                run -> run.placement().parts().forEach(part -> addHost(queue, part.host())),
                                () -> addRequest(queue, job.request())));
        return mergeCount != before;
    }

    /** Returns the groups that have nodes, in the order of their first queues. */
    public List<Group> groups() {
        List<Group> groups = new ArrayList<>();
        for (Set<String> queues : new LinkedHashSet<>(groupByQueue.values())) {
            List<Node> reached = nodes.stream()
                    .filter(node -> queues.contains(firstQueueByHost.get(node.host())))
                    .toList();
            if (!reached.isEmpty()) {
                groups.add(new Group(List.copyOf(queues), reached));
            }
        }
        return groups;
    }

    /** Reservation queues are left out, because a reservation's jobs compete only with each other. */
    private boolean isConsidered(Queue queue) {
        return queue.is(Queue.Type.EXECUTION)
                && queue.partition().equals(Partition.DEFAULT)
                && state.reservations().ofQueue(queue.name()).isEmpty();
    }

    private ResourceRequest defaultRequest(Queue queue) {
        Settings server = state.server().settings();
        Resources chunk =
                queue.settings().resources(Queue.DEFAULT_CHUNK).withDefaults(server.resources(Server.DEFAULT_CHUNK));
        Resources job = queue.settings()
                .resources(Queue.RESOURCES_DEFAULT)
                .withDefaults(server.resources(Server.RESOURCES_DEFAULT));
        try {
            return new ResourceRequestBuilder(state.catalog(), job, chunk).build(Resources.NONE);
        } catch (Refusal defaultsClash) {
            return new ResourceRequestBuilder(state.catalog(), Resources.NONE, chunk).build(Resources.NONE);
        }
    }

    private void addRequest(Queue queue, ResourceRequest request) {
        groupOf(queue.name());
        if (seenKeys.size() > MAX_CACHED_KEYS) {
            seenKeys.clear();
        }
        for (Chunk chunk :
                EffectiveRequest.of(state, queue.name(), request).select().chunks()) {
            Resources taken = NodeFit.consumables(state.catalog(), chunk.resources(), false);
            Resources consumed = taken.filter(name -> !BuiltInResources.isFixed(name) && taken.amount(name) > 0);
            Resources matched = NodeFit.nonConsumables(state.catalog(), chunk.resources());
            MatchKey key = new MatchKey(queue.name(), matched, consumed.values().keySet());
            if (seenKeys.add(key)) {
                candidates(key).stream()
                        .filter(node -> NodeFit.serves(state, node, queue) && matches(node.available(), key))
                        .forEach(node -> addHost(queue, node.host()));
            }
        }
    }

    /**
     * Looks up a named host or vnode directly. With one job for each host, scanning all nodes for each job would take
     * quadratic time.
     */
    private List<Node> candidates(MatchKey key) {
        Value host = key.matched().get(BuiltInResources.HOST);
        Value vnode = key.matched().get(BuiltInResources.VNODE);
        return Optional.ofNullable(host)
                .map(named -> nodesByHost.get(named.text()))
                .or(() -> Optional.ofNullable(vnode)
                        .flatMap(named -> state.node(named.text()))
                        .map(List::of))
                .orElse(nodes);
    }

    private static boolean matches(Resources available, MatchKey key) {
        return NodeFit.mismatch(available, key.matched()).isEmpty()
                && key.consumed().stream().allMatch(name -> available.amount(name) > 0);
    }

    private void addHost(Queue queue, String host) {
        Set<String> ours = groupOf(queue.name());
        String firstQueue = firstQueueByHost.computeIfAbsent(host, unclaimed -> queue.name());
        if (!ours.contains(firstQueue)) {
            Set<String> theirs = groupOf(firstQueue);
            theirs.addAll(ours);
            ours.forEach(name -> groupByQueue.put(name, theirs));
            mergeCount++;
        }
    }

    private Set<String> groupOf(String queue) {
        return groupByQueue.computeIfAbsent(queue, name -> new LinkedHashSet<>(List.of(name)));
    }
}
