package org.partita.core.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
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
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.reservation.Reservation;
import org.partita.core.value.Resources;

/**
 * The unfinished jobs and the configured objects of a cluster, or of a scheduler's part of it. The server's writer, its
 * read view and each scheduler hold one, and move it with the same changes. It belongs to one thread.
 */
public final class ClusterState extends Configuration {
    private static final Load IDLE = new Load();
    private static final Tally EMPTY = new Tally();

    private final NavigableMap<Long, Job> jobs = new TreeMap<>();
    private final NavigableSet<Job> waiting =
            new TreeSet<>(Comparator.comparingLong(ClusterState::waitsUntil).thenComparingLong(Job::id));
    private final Map<String, Load> nodeLoads = new HashMap<>();
    private final Map<String, Load> hostLoads = new HashMap<>();
    private final Map<String, Tally> queueTallies = new HashMap<>();
    private final Tally serverTally = new Tally();
    private final NavigableMap<Long, Job> active = new TreeMap<>();
    private final NavigableMap<Long, Job> reserving = new TreeMap<>();
    private final NavigableMap<Long, Job> awaitingResumption = new TreeMap<>();
    private final Books books = new Books();
    private final Reservations reservations = new Reservations();
    private final Loans loans = new Loans();
    private final Budgets budgets = new Budgets(this);
    private final EligibleTimeClocks accruals = new EligibleTimeClocks(this);
    private final Kin kin = new Kin();
    private final UserHeapFootprints footprints = new UserHeapFootprints();
    private final Dependents dependents = new Dependents();
    private final Quotas quotas = new Quotas(this);
    private long releases;

    public void apply(Change change) {
        if (change instanceof Change.OfJob ofJob) {
            Job before = replaceJob(ofJob);
            if (before != null && !active.containsKey(ofJob.id())) {
                before.activeRun().ifPresent(this::noteRelease);
            }
            kin.review(ofJob.id(), before, this);
            dependents.replace(ofJob.id(), before, ofJob instanceof Change.PutJob put ? put.job() : null, this);
        } else if (change instanceof Change.Put put) {
            replaceObject(put.object().kind(), put.object().name(), put.object());
        } else if (change instanceof Change.Remove remove) {
            replaceObject(remove.kind(), remove.name(), null);
        } else if (change instanceof Change.PutSpending put) {
            budgets.put(put.spending());
        } else if (change instanceof Change.OfBlockedClock of) {
            accruals.apply(of);
        } else if (change instanceof Change.OfBooks ofBooks) {
            books.apply(ofBooks);
        } else if (change instanceof Change.OfReservation of) {
            Reservation after = of instanceof Change.PutReservation put ? put.reservation() : null;
            footprints.replace(reservations.find(of.number()).orElse(null), after);
            budgets.replace(reservations.find(of.number()).orElse(null), after);
            quotas.replace(reservations.find(of.number()).orElse(null), after);
            reservations.replace(of.number(), after);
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
        return asChanges(job -> true);
    }

    /** The same, with only some of the jobs. */
    public Stream<Change> asChanges(Predicate<Job> wanted) {
        return Stream.<Stream<? extends Change>>of(
                        objects().map(Change.Put::new),
                        books.asChanges(),
                        budgets.asChanges(),
                        accruals.asChanges(),
                        reservations.all().stream().map(Change.PutReservation::new),
                        jobs.values().stream().filter(wanted).map(Change.PutJob::new))
                .flatMap(changes -> changes);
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

    public UserHeapFootprints footprints() {
        return footprints;
    }

    public EligibleTimeClocks accruals() {
        return accruals;
    }

    public Kin kin() {
        return kin;
    }

    public Dependents dependents() {
        return dependents;
    }

    public Quotas quotas() {
        return quotas;
    }

    /** What the server makes by itself is nobody's setting. */
    public boolean isServersOwn(Configured object) {
        return object instanceof Queue queue
                ? queue.isCopy() || reservations.ofQueue(queue.name()).isPresent()
                : object instanceof Sched sched && sched.isDeputy();
    }

    /** A queue cannot be deleted while it has jobs, so every live job has one. */
    public Queue queueOf(Job job) {
        return queue(job.queue()).orElseThrow();
    }

    /** In the order of submission. */
    public Collection<Job> jobs() {
        return Collections.unmodifiableCollection(jobs.values());
    }

    /** The jobs that are on nodes, in the order of submission. */
    public Collection<Job> activeJobs() {
        return Collections.unmodifiableCollection(active.values());
    }

    /** The suspended jobs that lack only room to go on, in the order of submission. */
    public Collection<Job> jobsAwaitingResumption() {
        return Collections.unmodifiableCollection(awaitingResumption.values());
    }

    /** The first running job that has create_resv_from_job. */
    public Optional<Job> nextReserving() {
        return reserving.values().stream().findFirst();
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

    /** The jobs whose start time has come, or whose back-off is over. */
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

    private @Nullable Job replaceJob(Change.OfJob change) {
        Job before = jobs.get(change.id());
        replaceJob(
                change.id(),
                change instanceof Change.PutJob put && put.job().outcome().isEmpty() ? put.job() : null);
        return before;
    }

    private void replaceJob(long id, @Nullable Job job) {
        Job before = job == null ? jobs.remove(id) : jobs.put(id, job);
        footprints.replace(before, job);
        if (before != null) {
            count(before, -1);
            waiting.remove(before);
            active.remove(id);
            awaitingResumption.remove(id);
            reserving.remove(id);
        }
        if (job != null) {
            count(job, 1);
            job.activeRun().ifPresent(run -> active.put(id, job));
            if (job.isSuspended() && job.awaitsRoom()) {
                awaitingResumption.put(id, job);
            }
        }
        if (job != null
                && job.state().letter() == 'R'
                && job.spec().options().find(JobAttributes.RESERVES).orElse(false)) {
            reserving.put(id, job);
        }
        if (job != null && job.dueAt().isPresent()) {
            waiting.add(job);
        }
    }

    private void noteRelease(Run run) {
        long serial = ++releases;
        run.placement().nodes().map(nodeLoads::get).filter(Objects::nonNull).forEach(load -> load.released(serial));
    }

    private static long waitsUntil(Job job) {
        return job.dueAt().orElse(Long.MIN_VALUE);
    }

    private void count(Job job, int sign) {
        serverTally.count(job, sign);
        queueTallies.computeIfAbsent(job.queue(), queue -> new Tally()).count(job, sign);
        quotas.count(job, sign);
        budgets.count(job, sign);
        accruals.count(job, sign);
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
        put(kind, name, object);
        if (kind != Kind.NODE) {
            quotas.forgetRules();
            budgets.forgetRules();
        }
    }
}
