package org.partita.core.state;

import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.NodeAcl;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;

/** The part of a {@link ClusterState} that qmgr configures: the server, queues, nodes, schedulers and the like. */
public abstract sealed class Configuration permits ClusterState {
    private record Tie(String queue, String partition) {}

    private final Map<Kind, Map<String, Configured>> objects = new EnumMap<>(Kind.class);
    private final Map<Tie, Integer> nodesByTie = new HashMap<>();
    private final Map<String, Integer> nodesByPartition = new HashMap<>();
    private final Map<String, Long> cpusUpByPartition = new HashMap<>();
    private final Map<String, Map<String, Node>> nodesByHost = new HashMap<>();
    private final Map<String, Node> downNodes = new TreeMap<>();
    private final Map<String, Configured> unreadable = new LinkedHashMap<>();
    private final Map<String, Integer> projectAclEntries = new TreeMap<>();
    private Catalog catalog = new Catalog(List.of());

    public Server server() {
        return (Server) all(Kind.SERVER).iterator().next();
    }

    public Lending lending(String partition) {
        return new Lending(
                partition.equals(Partition.DEFAULT)
                        ? server().settings()
                        : find(Kind.PARTITION, partition)
                                .map(Configured::settings)
                                .orElse(Settings.NONE));
    }

    public Catalog catalog() {
        return catalog;
    }

    /** In the order in which they were created. */
    public Collection<Configured> all(Kind kind) {
        return Collections.unmodifiableCollection(
                objects.getOrDefault(kind, Map.of()).values());
    }

    public Optional<Configured> find(Kind kind, String name) {
        return Optional.ofNullable(objects.getOrDefault(kind, Map.of()).get(name));
    }

    /** Those that have the mark of {@link UnreadableMark}. */
    public Collection<Configured> unreadable() {
        return Collections.unmodifiableCollection(unreadable.values());
    }

    public Stream<Queue> queues() {
        return all(Kind.QUEUE).stream().map(Queue.class::cast);
    }

    public Optional<Queue> queue(String name) {
        return find(Kind.QUEUE, name).map(Queue.class::cast);
    }

    /** The queue that auto_route makes copies of: the default one, unless that routes. A state that is being loaded may have no server yet. */
    public Optional<Queue> copiedQueue() {
        return all(Kind.SERVER).stream()
                .findFirst()
                .flatMap(server -> server.settings().find(Server.DEFAULT_QUEUE))
                .flatMap(this::queue)
                .filter(queue -> queue.is(Queue.Type.EXECUTION));
    }

    public Stream<Node> nodes() {
        return all(Kind.NODE).stream().map(Node.class::cast);
    }

    /** Those whose mom is not connected, by name. */
    public Stream<Node> downNodes() {
        return downNodes.values().stream();
    }

    public Optional<Node> node(String name) {
        return find(Kind.NODE, name).map(Node.class::cast);
    }

    /** For a name that a person gives. As host names do, it matches in any letter case; an exact match goes first. */
    public Optional<Node> nodeCalled(String name) {
        return node(name)
                .or(() -> nodes().filter(node -> node.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    /** Their names, {@link Partition#DEFAULT} first. */
    public Stream<String> partitions() {
        return Stream.concat(
                Stream.of(Partition.DEFAULT), all(Kind.PARTITION).stream().map(Configured::name));
    }

    public Stream<Sched> scheds() {
        return all(Kind.SCHED).stream().map(Sched.class::cast);
    }

    public Optional<Sched> sched(String name) {
        return find(Kind.SCHED, name).map(Sched.class::cast);
    }

    public Sched defaultSched() {
        return sched(Sched.DEFAULT).orElseThrow();
    }

    /** The one that answers for a partition as a whole: for its reservations and its loans. */
    public Optional<Sched> schedOf(String partition) {
        return scheds().filter(sched -> sched.partitions().contains(partition)
                        && sched.splitQueues().isEmpty())
                .findFirst();
    }

    /** The one that starts a queue's jobs. */
    public Optional<Sched> schedOf(Queue queue) {
        return scheds().filter(sched -> sched.serves(queue)).findFirst();
    }

    /** The node that a mom is named after, and the vnodes that it has. */
    public Stream<Node> nodesOfMom(String mom) {
        Stream<String> vnodes =
                node(mom).map(Node::hardware).stream().flatMap(hardware -> hardware.vnodeNames().stream());
        return Stream.concat(Stream.of(mom), vnodes).flatMap(name -> node(name).stream());
    }

    public Stream<Node> nodesOfHost(String host) {
        return nodesByHost.getOrDefault(host, Map.of()).values().stream();
    }

    public boolean hasTiedNodes(String queue) {
        return nodesByTie.keySet().stream().anyMatch(tie -> tie.queue().equals(queue));
    }

    /** Counts only one partition's nodes, which are all that its scheduler sees. */
    public boolean hasTiedNodes(String queue, String partition) {
        return nodesByTie.containsKey(new Tie(queue, partition));
    }

    public boolean hasNodes(String partition) {
        return nodesByPartition.containsKey(partition);
    }

    /** The CPUs of a partition's nodes that are in service. */
    public long cpusUp(String partition) {
        return cpusUpByPartition.getOrDefault(partition, 0L);
    }

    /** The distinct entries of acl_projects on all nodes and access rules. */
    public Stream<String> projectAclEntries() {
        return projectAclEntries.keySet().stream();
    }

    Stream<Configured> objects() {
        return objects.values().stream().flatMap(named -> named.values().stream());
    }

    void put(Kind kind, String name, @Nullable Configured object) {
        Map<String, Configured> named = objects.computeIfAbsent(kind, absent -> new LinkedHashMap<>());
        Configured before = object == null ? named.remove(name) : named.put(name, object);
        if (before != null && !unreadable.isEmpty()) {
            unreadable.remove(UnreadableMark.subject(before));
        }
        if (object != null && UnreadableMark.isMarked(object)) {
            unreadable.put(UnreadableMark.subject(object), object);
        }
        if (before instanceof Node node) {
            count(node, -1);
        }
        if (object instanceof Node node) {
            count(node, 1);
        }
        if (kind == Kind.NODE || kind == Kind.ACCESS) {
            countProjects(before, -1);
            countProjects(object, 1);
        }
        if (kind == Kind.RESOURCE) {
            catalog = new Catalog(named.values().stream()
                    .map(resource -> ((CustomResource) resource).definition())
                    .toList());
        }
    }

    private void countProjects(@Nullable Configured object, int sign) {
        if (object != null) {
            object.settings()
                    .list(NodeAcl.PROJECTS)
                    .forEach(entry -> projectAclEntries.merge(entry, sign, Configuration::sumUnlessZero));
        }
    }

    private void count(Node node, int sign) {
        nodesByHost
                .computeIfAbsent(node.host(), host -> new TreeMap<>())
                .compute(node.name(), (name, before) -> sign > 0 ? node : null);
        nodesByHost.remove(node.host(), Map.of());
        if (!node.up()) {
            downNodes.compute(node.name(), (name, before) -> sign > 0 ? node : null);
        }
        long cpus = node.isInService() ? sign * node.available().amount(BuiltIn.NCPUS) : 0;
        if (cpus != 0) {
            cpusUpByPartition.merge(node.partition(), cpus, (a, b) -> a + b == 0 ? null : a + b);
        }
        nodesByPartition.merge(node.partition(), sign, Configuration::sumUnlessZero);
        node.queue()
                .ifPresent(queue ->
                        nodesByTie.merge(new Tie(queue, node.partition()), sign, Configuration::sumUnlessZero));
    }

    static @Nullable Integer sumUnlessZero(Integer a, Integer b) {
        return a + b == 0 ? null : a + b;
    }
}
