package org.partita.server.machine.auto;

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
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.Refusal;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.Job;
import org.partita.core.limit.Family;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.Chunk;
import org.partita.core.request.Request;
import org.partita.core.request.Requests;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * Which of the queues that are in no partition compete for hosts. A queue reaches the nodes that could take a chunk of
 * one of its jobs, or of a job that asks for nothing. Amounts and access lists are left aside, so it errs towards rivalry.
 */
public final class Rivalry {
    private static final int MOST_REMEMBERED = 10_000;

    /** Queues and nodes that compete with no others. */
    public record Group(List<String> queues, List<Node> nodes) {}

    /** All that decides which nodes a chunk reaches. */
    private record Reach(String queue, Resources matched, Set<String> consumed) {}

    private final ClusterState state;
    private final List<Node> nodes;
    private final Map<String, List<Node>> nodesByHost;
    private final Map<String, String> claimantByHost = new HashMap<>();
    private final Map<String, Set<String>> rivals = new LinkedHashMap<>();
    private final Set<Reach> followed = new HashSet<>();
    private int joins;

    /** It holds until the configuration changes. */
    public Rivalry(ClusterState state) {
        this.state = state;
        nodes = state.nodes()
                .filter(node -> node.partition().equals(Partition.DEFAULT))
                .toList();
        nodesByHost = nodes.stream().collect(Collectors.groupingBy(Node::host));
        state.queues()
                .filter(queue -> counts(queue) && queue.isEnabled())
                .forEach(queue -> follow(queue, plainRequest(queue)));
        state.jobs().forEach(this::add);
    }

    /** What, beside nodes, makes the jobs of all groups wait for each other, so that one order has to decide among them. */
    public static Optional<String> commonGround(ClusterState state) {
        Settings server = state.server().settings();
        Settings policy = state.defaultSched().settings();
        Lending lending = state.lending(Partition.DEFAULT);
        if (server.has(Server.RESOURCES_AVAILABLE) || state.quotas().serverHas(Family.RUN)) {
            return Optional.of("the server's resources_available or run limits");
        }
        if (policy.has(PolicyAttributes.SERVER_DYN_RES)) {
            return Optional.of("server_dyn_res");
        }
        if (lending.lends() || lending.borrows()) {
            return Optional.of("the server's lend_enable or borrow_enable");
        }
        return policy.find(PolicyAttributes.BACKFILL_DEPTH)
                .or(() -> server.find(Server.BACKFILL_DEPTH))
                .filter(depth -> depth == 0)
                .map(depth -> "a backfill_depth of 0");
    }

    /** Takes in a job, and returns whether that has joined groups. */
    public boolean add(Job job) {
        int before = joins;
        state.queue(job.queue())
                .filter(this::counts)
                .ifPresent(queue -> job.activeRun()
                        .ifPresentOrElse(
                                run -> run.placement().parts().forEach(part -> claim(queue, part.host())),
                                () -> follow(queue, job.request())));
        return joins != before;
    }

    /** Those that have nodes, in the order of their first queues. */
    public List<Group> groups() {
        List<Group> groups = new ArrayList<>();
        for (Set<String> queues : new LinkedHashSet<>(rivals.values())) {
            List<Node> reached = nodes.stream()
                    .filter(node -> queues.contains(claimantByHost.get(node.host())))
                    .toList();
            if (!reached.isEmpty()) {
                groups.add(new Group(List.copyOf(queues), reached));
            }
        }
        return groups;
    }

    /** The jobs of a reservation compete only with each other. */
    private boolean counts(Queue queue) {
        return queue.is(Queue.Type.EXECUTION)
                && queue.partition().equals(Partition.DEFAULT)
                && state.reservations().ofQueue(queue.name()).isEmpty();
    }

    private Request plainRequest(Queue queue) {
        Settings server = state.server().settings();
        Resources chunk =
                queue.settings().resources(Queue.DEFAULT_CHUNK).orElse(server.resources(Server.DEFAULT_CHUNK));
        Resources job =
                queue.settings().resources(Queue.RESOURCES_DEFAULT).orElse(server.resources(Server.RESOURCES_DEFAULT));
        try {
            return new Requests(state.catalog(), job, chunk).build(Resources.NONE);
        } catch (Refusal defaultsClash) {
            return new Requests(state.catalog(), Resources.NONE, chunk).build(Resources.NONE);
        }
    }

    private void follow(Queue queue, Request request) {
        rivalsOf(queue.name());
        if (followed.size() > MOST_REMEMBERED) {
            followed.clear();
        }
        for (Chunk chunk :
                Scheduled.request(state, queue.name(), request).select().chunks()) {
            Resources taken = NodeFit.taken(state.catalog(), chunk.resources(), false);
            Reach reach = new Reach(
                    queue.name(),
                    NodeFit.matched(state.catalog(), chunk.resources()),
                    taken.only(name -> !BuiltIn.includes(name) && taken.amount(name) > 0)
                            .values()
                            .keySet());
            if (followed.add(reach)) {
                candidates(reach).stream()
                        .filter(node -> NodeFit.serves(state, node, queue) && suits(node.available(), reach))
                        .forEach(node -> claim(queue, node.host()));
            }
        }
    }

    /** With a job for each host, trying every node for each would cost their square. */
    private List<Node> candidates(Reach reach) {
        Value host = reach.matched().get(BuiltIn.HOST);
        Value vnode = reach.matched().get(BuiltIn.VNODE);
        return Optional.ofNullable(host)
                .map(named -> nodesByHost.get(named.text()))
                .or(() -> Optional.ofNullable(vnode)
                        .flatMap(named -> state.node(named.text()))
                        .map(List::of))
                .orElse(nodes);
    }

    private static boolean suits(Resources available, Reach reach) {
        return NodeFit.mismatch(available, reach.matched()).isEmpty()
                && reach.consumed().stream().allMatch(name -> available.amount(name) > 0);
    }

    private void claim(Queue queue, String host) {
        Set<String> ours = rivalsOf(queue.name());
        String claimant = claimantByHost.computeIfAbsent(host, unclaimed -> queue.name());
        if (!ours.contains(claimant)) {
            Set<String> theirs = rivalsOf(claimant);
            theirs.addAll(ours);
            ours.forEach(name -> rivals.put(name, theirs));
            joins++;
        }
    }

    private Set<String> rivalsOf(String queue) {
        return rivals.computeIfAbsent(queue, name -> new LinkedHashSet<>(List.of(name)));
    }
}
