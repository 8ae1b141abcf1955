package org.partita.core.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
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
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Resources;

/**
 * The unfinished jobs and the configured objects of a cluster, or of a scheduler's part of it. The server's writer, its
 * read view and each scheduler hold one, and move it with the same changes. It belongs to one thread.
 */
public final class ClusterState {
    private record Tie(String queue, String partition) {}

    private static final Load IDLE = new Load();
    private static final Tally EMPTY = new Tally();

    private final Map<Kind, Map<String, Configured>> objects = new EnumMap<>(Kind.class);
    private final NavigableMap<Long, Job> jobs = new TreeMap<>();
    private final NavigableSet<Job> waiting =
            new TreeSet<>(Comparator.comparingLong(ClusterState::waitsUntil).thenComparingLong(Job::id));
    private final Map<String, Load> nodeLoads = new HashMap<>();
    private final Map<String, Load> hostLoads = new HashMap<>();
    private final Map<String, Tally> queueTallies = new HashMap<>();
    private final Tally serverTally = new Tally();
    private final NavigableMap<Long, Job> active = new TreeMap<>();
    private final Books books = new Books();
    private final Reservations reservations = new Reservations();
    private final Loans loans = new Loans();
    private final Budgets budgets = new Budgets(this);
    private final Kin kin = new Kin();
    private final Dependents dependents = new Dependents();
    private final Quotas quotas = new Quotas(this);
    private final Map<Tie, Integer> nodesByTie = new HashMap<>();
    private final Map<String, Integer> nodesByPartition = new HashMap<>();
    private final Map<String, Long> cpusUpByPartition = new HashMap<>();
    private Catalog catalog = new Catalog(List.of());

    public void apply(Change change) {
        if (change instanceof Change.OfJob ofJob) {
            Job before = replaceJob(ofJob);
            kin.review(ofJob.id(), before, this);
            dependents.replace(ofJob.id(), before, ofJob instanceof Change.PutJob put ? put.job() : null, this);
        } else if (change instanceof Change.Put put) {
            replaceObject(put.object().kind(), put.object().name(), put.object());
        } else if (change instanceof Change.Remove remove) {
            replaceObject(remove.kind(), remove.name(), null);
        } else if (change instanceof Change.PutSpending put) {
            budgets.put(put.spending());
        } else if (change instanceof Change.OfBooks ofBooks) {
            books.apply(ofBooks);
        } else if (change instanceof Change.OfReservation of) {
            reservations.replace(of.number(), of instanceof Change.PutReservation put ? put.reservation() : null);
        }
    }

    /** Answers a question as if some live jobs had changed, and leaves the state as it was. */
    public <T> T supposing(List<? extends Change.OfJob> changes, Supplier<T> question) {
        List<Job> before =
                changes.stream().map(change -> job(change.id()).orElseThrow()).toList();
        changes.forEach(this::replaceJob);
        try {
            return question.get();
        } finally {
            before.forEach(job -> replaceJob(job.id(), job));
        }
    }

    /** The changes that rebuild this state from an empty one. */
    public Stream<Change> asChanges() {
        return Stream.<Stream<? extends Change>>of(
                        objects.values().stream()
                                .flatMap(named -> named.values().stream())
                                .map(Change.Put::new),
                        books.asChanges(),
                        budgets.asChanges(),
                        reservations.all().stream().map(Change.PutReservation::new),
                        jobs.values().stream().map(Change.PutJob::new))
                .flatMap(changes -> changes);
    }

    public Server server() {
        return (Server) all(Kind.SERVER).iterator().next();
    }

    public Books books() {
        return books;
    }

    public Reservations reservations() {
        return reservations;
    }

    public Loans loans() {
        return loans;
    }

    public Budgets budgets() {
        return budgets;
    }

    public Kin kin() {
        return kin;
    }

    public Dependents dependents() {
        return dependents;
    }

    public Lending lending(String partition) {
        return new Lending(
                partition.equals(Partition.DEFAULT)
                        ? server().settings()
                        : find(Kind.PARTITION, partition)
                                .map(Configured::settings)
                                .orElse(Settings.NONE));
    }

    public Quotas quotas() {
        return quotas;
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

    /** What the server makes by itself is nobody's setting. */
    public boolean isServersOwn(Configured object) {
        return object instanceof Queue queue
                ? queue.isCopy() || reservations.ofQueue(queue.name()).isPresent()
                : object instanceof Sched sched && sched.isDeputy();
    }

    public Stream<Queue> queues() {
        return all(Kind.QUEUE).stream().map(Queue.class::cast);
    }

    public Optional<Queue> queue(String name) {
        return find(Kind.QUEUE, name).map(Queue.class::cast);
    }

    /** A queue cannot be deleted while it has jobs, so every live job has one. */
    public Queue queueOf(Job job) {
        return queue(job.queue()).orElseThrow();
    }

    public Stream<Node> nodes() {
        return all(Kind.NODE).stream().map(Node.class::cast);
    }

    public Optional<Node> node(String name) {
        return find(Kind.NODE, name).map(Node.class::cast);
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

    /** In the order of submission. */
    public Collection<Job> jobs() {
        return Collections.unmodifiableCollection(jobs.values());
    }

    /** The jobs that are on nodes, in the order of submission. */
    public Collection<Job> activeJobs() {
        return Collections.unmodifiableCollection(active.values());
    }

    /** Without subjobs. */
    public Stream<Job> jobsAfter(long id) {
        return lazily(jobs.subMap(id, false, JobIds.FIRST_SUBJOB, false));
    }

    /** Without subjobs, and the newest first. */
    public Stream<Job> jobsBefore(long id) {
        return lazily(jobs.headMap(Math.min(id, JobIds.FIRST_SUBJOB), false).descendingMap());
    }

    /** A stream straight from a part of a map would first count all of it. */
    private static Stream<Job> lazily(Map<Long, Job> part) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(part.values().iterator(), Spliterator.ORDERED), false);
    }

    /** The waiting jobs whose start time has come. */
    public Stream<Job> jobsDue(long now) {
        return waiting.stream().takeWhile(job -> waitsUntil(job) <= now);
    }

    public Optional<Job> job(long id) {
        return Optional.ofNullable(jobs.get(id));
    }

    /** Also finds a subjob that has yet to start. */
    public Optional<Job> jobOrSubjob(long id) {
        return job(id).or(() -> job(JobIds.numberOf(id))
                .filter(job -> job.array() != null && job.array().remaining().contains(JobIds.indexOf(id)))
                .map(array -> array.subjob(JobIds.indexOf(id))));
    }

    /** A job, and every live one beneath it. */
    public Stream<Job> subtree(Job top) {
        List<Job> found = new ArrayList<>(List.of(top));
        for (int i = 0; i < found.size(); i++) {
            kin.membersOf(found.get(i).id()).forEach(member -> found.add(requireNonNull(jobs.get(member))));
        }
        return found.stream();
    }

    /** A job's full id, with brackets if it is a live array. */
    public String idOf(long id) {
        return job(id).map(job -> JobIds.format(job, server().name()))
                .orElseGet(() -> JobIds.format(id, server().name()));
    }

    /** The highest number of a live job, or -1. */
    public long lastNumber() {
        return Objects.requireNonNullElse(jobs.lowerKey(JobIds.FIRST_SUBJOB), -1L);
    }

    /** The letter that PBS shows for any job. */
    public char letterOf(Job job) {
        return job.isSubjob() && job.outcome().isPresent() && jobs.containsKey(JobIds.numberOf(job.id()))
                ? 'X'
                : job.letter();
    }

    public List<Job> jobsOn(String node) {
        return nodeLoad(node).jobs().stream()
                .map(id -> requireNonNull(jobs.get(id)))
                .toList();
    }

    /** The node that a mom is named after, and the vnodes that it has. */
    public Stream<Node> nodesOfMom(String mom) {
        Stream<String> vnodes =
                node(mom).map(Node::hardware).stream().flatMap(hardware -> hardware.vnodeNames().stream());
        return Stream.concat(Stream.of(mom), vnodes).flatMap(name -> node(name).stream());
    }

    public List<Job> jobsOfMom(String mom) {
        return nodesOfMom(mom)
                .flatMap(node -> nodeLoad(node.name()).jobs().stream())
                .distinct()
                .map(id -> requireNonNull(jobs.get(id)))
                .toList();
    }

    /** What the jobs of one queue hold on a node. */
    public Resources heldOn(String node, String queue) {
        return jobsOn(node).stream()
                .filter(job -> job.queue().equals(queue))
                .flatMap(job -> job.activeRun().orElseThrow().heldParts().stream())
                .filter(part -> part.node().equals(node))
                .map(Placement.Part::taken)
                .reduce(Resources.NONE, Resources::plus);
    }

    public Load nodeLoad(String node) {
        return nodeLoads.getOrDefault(node, IDLE);
    }

    public Load hostLoad(String host) {
        return hostLoads.getOrDefault(host, IDLE);
    }

    public Tally queueTally(String queue) {
        return queueTallies.getOrDefault(queue, EMPTY);
    }

    public Tally serverTally() {
        return serverTally;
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

    private @Nullable Job replaceJob(Change.OfJob change) {
        Job before = jobs.get(change.id());
        replaceJob(
                change.id(),
                change instanceof Change.PutJob put && put.job().outcome().isEmpty() ? put.job() : null);
        return before;
    }

    private void replaceJob(long id, @Nullable Job job) {
        Job before = job == null ? jobs.remove(id) : jobs.put(id, job);
        if (before != null) {
            count(before, -1);
            waiting.remove(before);
            active.remove(id);
        }
        if (job != null) {
            count(job, 1);
            job.activeRun().ifPresent(run -> active.put(id, job));
        }
        if (job != null && job.state() instanceof JobState.Waiting) {
            waiting.add(job);
        }
    }

    private static long waitsUntil(Job job) {
        return job.state() instanceof JobState.Waiting state ? state.until() : Long.MIN_VALUE;
    }

    private void count(Job job, int sign) {
        serverTally.count(job, sign);
        queueTallies.computeIfAbsent(job.queue(), queue -> new Tally()).count(job, sign);
        quotas.count(job, sign);
        budgets.count(job, sign);
        loans.count(job, sign);
        kin.count(job, sign);
        boolean running = job.activeRun().filter(Run::isSuspended).isEmpty();
        for (Placement.Part part : job.activeRun().map(Run::heldParts).orElse(List.of())) {
            nodeLoads
                    .computeIfAbsent(part.node(), node -> new Load())
                    .count(job.id(), part, running, part.exclusion() != Placement.Exclusion.NONE, sign);
            hostLoads
                    .computeIfAbsent(part.host(), host -> new Load())
                    .count(job.id(), part, running, part.exclusion() == Placement.Exclusion.HOST, sign);
        }
    }

    private void replaceObject(Kind kind, String name, @Nullable Configured object) {
        Map<String, Configured> named = objects.computeIfAbsent(kind, absent -> new LinkedHashMap<>());
        Configured before = object == null ? named.remove(name) : named.put(name, object);
        if (before instanceof Node node) {
            count(node, -1);
        }
        if (object instanceof Node node) {
            count(node, 1);
        }
        if (kind != Kind.NODE) {
            quotas.forgetRules();
            budgets.forgetRules();
        }
        if (kind == Kind.RESOURCE) {
            catalog = new Catalog(named.values().stream()
                    .map(resource -> ((CustomResource) resource).definition())
                    .toList());
        }
    }

    private void count(Node node, int sign) {
        long cpus = node.isInService() ? sign * node.available().amount(BuiltIn.NCPUS) : 0;
        if (cpus != 0) {
            cpusUpByPartition.merge(node.partition(), cpus, (a, b) -> a + b == 0 ? null : a + b);
        }
        nodesByPartition.merge(node.partition(), sign, ClusterState::sumUnlessZero);
        node.queue()
                .ifPresent(
                        queue -> nodesByTie.merge(new Tie(queue, node.partition()), sign, ClusterState::sumUnlessZero));
    }

    static @Nullable Integer sumUnlessZero(Integer a, Integer b) {
        return a + b == 0 ? null : a + b;
    }
}
