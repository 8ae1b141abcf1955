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
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.LendingSettings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;

/** The part of a {@link ClusterState} that qmgr configures: the server, queues, nodes, schedulers and the like. */
public abstract sealed class ClusterConfig permits ClusterState {
    private record QueueTie(String queue, String partition) {}

    private final Map<ObjectKind, Map<String, ConfigObject>> objects = new EnumMap<>(ObjectKind.class);
    private final Map<QueueTie, Integer> nodesByTie = new HashMap<>();
    private final Map<String, Integer> nodesByPartition = new HashMap<>();
    private final Map<String, Long> cpusUpByPartition = new HashMap<>();
    private final Map<String, Map<String, Node>> nodesByHost = new HashMap<>();
    private final Map<String, Node> downNodes = new TreeMap<>();
    private final Map<String, ConfigObject> unreadableObjects = new LinkedHashMap<>();
    private final Map<String, Integer> projectAclEntries = new TreeMap<>();
    private ResourceCatalog catalog = new ResourceCatalog(List.of());

    public Server server() {
        return (Server) all(ObjectKind.SERVER).iterator().next();
    }

    public LendingSettings lending(String partition) {
        return new LendingSettings(
                partition.equals(Partition.DEFAULT)
                        ? server().settings()
                        : find(ObjectKind.PARTITION, partition)
                                .map(ConfigObject::settings)
                                .orElse(Settings.NONE));
    }

    public ResourceCatalog catalog() {
        return catalog;
    }

    /** All objects of a kind, in the order in which they were created. */
    public Collection<ConfigObject> all(ObjectKind kind) {
        return Collections.unmodifiableCollection(
                objects.getOrDefault(kind, Map.of()).values());
    }

    public Optional<ConfigObject> find(ObjectKind kind, String name) {
        return Optional.ofNullable(objects.getOrDefault(kind, Map.of()).get(name));
    }

    /** The objects that have the {@link UnreadableMark}. */
    public Collection<ConfigObject> unreadableObjects() {
        return Collections.unmodifiableCollection(unreadableObjects.values());
    }

    public Stream<Queue> queues() {
        return all(ObjectKind.QUEUE).stream().map(Queue.class::cast);
    }

    public Optional<Queue> queue(String name) {
        return find(ObjectKind.QUEUE, name).map(Queue.class::cast);
    }

    /**
     * The queue that auto_route makes copies of: the default queue, unless that is a routing queue. A state that is
     * being loaded may have no server yet.
     */
    public Optional<Queue> autoRouteTemplateQueue() {
        return all(ObjectKind.SERVER).stream()
                .findFirst()
                .flatMap(server -> server.settings().find(Server.DEFAULT_QUEUE))
                .flatMap(this::queue)
                .filter(queue -> queue.is(Queue.Type.EXECUTION));
    }

    public Stream<Node> nodes() {
        return all(ObjectKind.NODE).stream().map(Node.class::cast);
    }

    /** The nodes whose mom is not connected, sorted by name. */
    public Stream<Node> downNodes() {
        return downNodes.values().stream();
    }

    public Optional<Node> node(String name) {
        return find(ObjectKind.NODE, name).map(Node.class::cast);
    }

    /**
     * Finds a node by a name that a user gave. Like a host name, it matches in any letter case, but an exact match is
     * preferred.
     */
    public Optional<Node> nodeIgnoringCase(String name) {
        return node(name)
                .or(() -> nodes().filter(node -> node.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    /** The names of all partitions, {@link Partition#DEFAULT} first. */
    public Stream<String> partitions() {
        return Stream.concat(
                Stream.of(Partition.DEFAULT), all(ObjectKind.PARTITION).stream().map(ConfigObject::name));
    }

    public Stream<Sched> scheds() {
        return all(ObjectKind.SCHED).stream().map(Sched.class::cast);
    }

    public Optional<Sched> sched(String name) {
        return find(ObjectKind.SCHED, name).map(Sched.class::cast);
    }

    public Sched defaultSched() {
        return sched(Sched.DEFAULT).orElseThrow();
    }

    /** The scheduler that is responsible for a partition as a whole: for its reservations and its loans. */
    public Optional<Sched> schedOf(String partition) {
        return scheds().filter(sched -> sched.partitions().contains(partition)
                        && sched.splitQueues().isEmpty())
                .findFirst();
    }

    /** The scheduler that starts a queue's jobs. */
    public Optional<Sched> schedOf(Queue queue) {
        return scheds().filter(sched -> sched.serves(queue)).findFirst();
    }

    /** The node that a mom is named after, and its vnodes. */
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
        return nodesByTie.containsKey(new QueueTie(queue, partition));
    }

    public boolean hasNodes(String partition) {
        return nodesByPartition.containsKey(partition);
    }

    /** The CPUs of a partition's nodes that are in service. */
    public long cpusInService(String partition) {
        return cpusUpByPartition.getOrDefault(partition, 0L);
    }

    /** The distinct entries of acl_projects on all nodes and access rules. */
    public Stream<String> projectAclEntries() {
        return projectAclEntries.keySet().stream();
    }

    Stream<ConfigObject> objects() {
        return objects.values().stream().flatMap(named -> named.values().stream());
    }

    void put(ObjectKind kind, String name, @Nullable ConfigObject object) {
        Map<String, ConfigObject> named = objects.computeIfAbsent(kind, absent -> new LinkedHashMap<>());
        ConfigObject before = object == null ? named.remove(name) : named.put(name, object);
        if (before != null && !unreadableObjects.isEmpty()) {
            unreadableObjects.remove(UnreadableMark.subject(before));
        }
        if (object != null && UnreadableMark.isMarked(object)) {
            unreadableObjects.put(UnreadableMark.subject(object), object);
        }
        if (before instanceof Node node) {
            count(node, -1);
        }
        if (object instanceof Node node) {
            count(node, 1);
        }
        if (kind == ObjectKind.NODE || kind == ObjectKind.ACCESS) {
            countProjects(before, -1);
            countProjects(object, 1);
        }
        if (kind == ObjectKind.RESOURCE) {
            catalog = new ResourceCatalog(named.values().stream()
                    .map(resource -> ((CustomResource) resource).definition())
                    .toList());
        }
    }

    private void countProjects(@Nullable ConfigObject object, int sign) {
        if (object != null) {
            object.settings()
                    .list(NodeAcl.PROJECTS)
                    .forEach(entry -> projectAclEntries.merge(entry, sign, ClusterConfig::sumUnlessZero));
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
        long cpus = node.isInService() ? sign * node.available().amount(BuiltInResources.NCPUS) : 0;
        if (cpus != 0) {
            cpusUpByPartition.merge(node.partition(), cpus, (a, b) -> a + b == 0 ? null : a + b);
        }
        nodesByPartition.merge(node.partition(), sign, ClusterConfig::sumUnlessZero);
        node.queue()
                .ifPresent(queue ->
                        nodesByTie.merge(new QueueTie(queue, node.partition()), sign, ClusterConfig::sumUnlessZero));
    }

    static @Nullable Integer sumUnlessZero(Integer a, Integer b) {
        return a + b == 0 ? null : a + b;
    }
}
