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
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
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
 * The unfinished jobs and the configured objects of a cluster, or of a scheduler's part of it, with their indexes. The
 * server's writer, its read view and each scheduler have one, and update it with the same changes. Only the holder of
 * the {@link MutableClusterState} can do so. It is not thread-safe.
 */
public sealed class ClusterState extends ClusterConfig permits MutableClusterState {
    private static final NodeLoad IDLE = new NodeLoad();
    private static final JobTotals EMPTY = new JobTotals();

    private final NavigableMap<Long, Job> jobs = new TreeMap<>();
    private final NavigableSet<Job> jobsByTimer =
            new TreeSet<>(Comparator.comparingLong(ClusterState::timerOf).thenComparingLong(Job::id));
    private final Map<String, NodeLoad> nodeLoads = new HashMap<>();
    private final Map<String, NodeLoad> hostLoads = new HashMap<>();
    private final Map<String, JobTotals> totalsByQueue = new HashMap<>();
    private final JobTotals serverTotals = new JobTotals();
    private final NavigableMap<Long, Job> active = new TreeMap<>();
    private final NavigableMap<Long, Job> jobsAwaitingReservation = new TreeMap<>();
    private final NavigableMap<Long, Job> awaitingResumption = new TreeMap<>();
    private final UsageState usageState = new UsageState();
    private final ReservationIndex reservations = new ReservationIndex();
    private final LoanIndex loans = new LoanIndex();
    private final BudgetLedger budgets = new BudgetLedger(this);
    private final EligibleTimeClocks eligibleTimeClocks = new EligibleTimeClocks(this);
    private final ChildIndex childIndex = new ChildIndex();
    private final UserHeapFootprints footprints = new UserHeapFootprints();
    private final DependencyIndex dependents = new DependencyIndex();
    private final QuotaTracker quotas = new QuotaTracker(this);
    private long releaseCounter;

    ClusterState() {}

    void apply(Change change) {
        if (change instanceof Change.OfJob ofJob) {
            Job before = replaceJob(ofJob);
            if (before != null && !active.containsKey(ofJob.id())) {
                before.activeRun().ifPresent(this::noteRelease);
            }
            childIndex.updateAbandoned(ofJob.id(), before, this);
            dependents.replace(ofJob.id(), before, ofJob instanceof Change.PutJob put ? put.job() : null, this);
        } else if (change instanceof Change.PutObject putObject) {
            replaceObject(putObject.object().kind(), putObject.object().name(), putObject.object());
        } else if (change instanceof Change.RemoveObject remove) {
            replaceObject(remove.kind(), remove.name(), null);
        } else if (change instanceof Change.PutSpending put) {
            budgets.put(put.spending());
        } else if (change instanceof Change.OfBlockedClock of) {
            eligibleTimeClocks.apply(of);
        } else if (change instanceof Change.OfUsage ofUsage) {
            usageState.apply(ofUsage);
        } else if (change instanceof Change.OfReservation of) {
            Reservation after = of instanceof Change.PutReservation put ? put.reservation() : null;
            Reservation before = reservations.find(of.number()).orElse(null);
            footprints.replace(before, after);
            budgets.replace(before, after);
            quotas.replace(before, after);
            reservations.replace(of.number(), after);
        } else {
            throw new IllegalArgumentException(
                    "unknown change " + change.getClass().getSimpleName());
        }
    }

    /** Evaluates a question as if some live jobs had changed, and then restores the state. */
    public <T> T whatIf(List<? extends Change.OfJob> changes, Supplier<T> question) {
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

    /** Like {@link #asChanges()}, but with only some of the jobs. */
    public Stream<Change> asChanges(Predicate<Job> wanted) {
        return Stream.<Stream<? extends Change>>of(
                        objects().map(Change.PutObject::new),
                        usageState.asChanges(),
                        budgets.asChanges(),
                        eligibleTimeClocks.asChanges(),
                        reservations.all().stream().map(Change.PutReservation::new),
                        jobs.values().stream().filter(wanted).map(Change.PutJob::new))
                .flatMap(changes -> changes);
    }

    public UsageState usageState() {
        return usageState;
    }

    public ReservationIndex reservations() {
        return reservations;
    }

    public LoanIndex loans() {
        return loans;
    }

    public BudgetLedger budgets() {
        return budgets;
    }

    public UserHeapFootprints footprints() {
        return footprints;
    }

    public EligibleTimeClocks eligibleTimeClocks() {
        return eligibleTimeClocks;
    }

    public ChildIndex childIndex() {
        return childIndex;
    }

    public DependencyIndex dependents() {
        return dependents;
    }

    public QuotaTracker quotas() {
        return quotas;
    }

    /** Whether the server created the object by itself, so that it is not part of an admin's configuration. */
    public boolean isServerGenerated(ConfigObject object) {
        return object instanceof Queue queue
                ? queue.isAutoRouteCopy() || reservations.ofQueue(queue.name()).isPresent()
                : object instanceof Sched sched && sched.isAutomatic();
    }

    /** A queue cannot be deleted while it has jobs, so every live job has one. */
    public Queue queueOf(Job job) {
        return queue(job.queue()).orElseThrow();
    }

    /** The live jobs, in the order of submission. */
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
    public Optional<Job> nextJobAwaitingReservation() {
        return jobsAwaitingReservation.values().stream().findFirst();
    }

    /** The jobs with a higher id, without subjobs. */
    public Stream<Job> jobsAfter(long id) {
        return lazily(jobs.subMap(id, false, JobIds.FIRST_SUBJOB, false));
    }

    /** The jobs with a lower id, newest first and without subjobs. */
    public Stream<Job> jobsBefore(long id) {
        return lazily(jobs.headMap(Math.min(id, JobIds.FIRST_SUBJOB), false).descendingMap());
    }

    /** A stream made directly from a sub-map would first count all of its entries. */
    private static Stream<Job> lazily(Map<Long, Job> part) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(part.values().iterator(), Spliterator.ORDERED), false);
    }

    /** The jobs whose start time has come, or whose retry back-off is over. */
    public Stream<Job> jobsDue(long now) {
        return jobsByTimer.stream().takeWhile(job -> timerOf(job) <= now);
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

    /** A job and all its live descendants. */
    public Stream<Job> subtree(Job top) {
        List<Job> found = new ArrayList<>(List.of(top));
        for (int i = 0; i < found.size(); i++) {
            childIndex.childrenOf(found.get(i).id()).forEach(member -> found.add(requireNonNull(jobs.get(member))));
        }
        return found.stream();
    }

    /** A job's full id, with brackets if it is a live array. */
    public String fullIdOf(long id) {
        return job(id).map(job -> JobIds.format(job, server().name()))
                .orElseGet(() -> JobIds.format(id, server().name()));
    }

    /** The highest number of a live job, or -1. */
    public long maxJobNumber() {
        return Objects.requireNonNullElse(jobs.lowerKey(JobIds.FIRST_SUBJOB), -1L);
    }

    /** The letter that PBS shows for any job. */
    public char stateLetterOf(Job job) {
        return job.isSubjob() && job.outcome().isPresent() && jobs.containsKey(JobIds.numberOf(job.id()))
                ? 'X'
                : job.stateLetter();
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

    /** The resources that the jobs of one queue occupy on a node. */
    public Resources assignedToQueueOn(String node, String queue) {
        return jobsOn(node).stream()
                .filter(job -> job.queue().equals(queue))
                .flatMap(job -> job.activeRun().orElseThrow().retainedParts().stream())
                .filter(part -> part.node().equals(node))
                .map(Placement.Part::taken)
                .reduce(Resources.NONE, Resources::plus);
    }

    public NodeLoad nodeLoad(String node) {
        return nodeLoads.getOrDefault(node, IDLE);
    }

    public NodeLoad hostLoad(String host) {
        return hostLoads.getOrDefault(host, IDLE);
    }

    public JobTotals queueTotals(String queue) {
        return totalsByQueue.getOrDefault(queue, EMPTY);
    }

    public JobTotals serverTotals() {
        return serverTotals;
    }

    private @Nullable Job replaceJob(Change.OfJob change) {
        Job after = change instanceof Change.PutJob put && put.job().outcome().isEmpty() ? put.job() : null;
        return replaceJob(change.id(), after);
    }

    /** Returns the job's previous record. */
    private @Nullable Job replaceJob(long id, @Nullable Job job) {
        Job before = job == null ? jobs.remove(id) : jobs.put(id, job);
        footprints.replace(before, job);
        if (before != null) {
            updateIndexes(before, -1);
            jobsByTimer.remove(before);
            active.remove(id);
            awaitingResumption.remove(id);
            jobsAwaitingReservation.remove(id);
        }
        if (job != null) {
            updateIndexes(job, 1);
            job.activeRun().ifPresent(run -> active.put(id, job));
            if (job.isSuspended() && job.needsScheduling()) {
                awaitingResumption.put(id, job);
            }
            if (job.state().letter() == 'R'
                    && job.spec()
                            .options()
                            .find(JobAttributes.CREATE_RESV_FROM_JOB)
                            .orElse(false)) {
                jobsAwaitingReservation.put(id, job);
            }
            if (job.nextTimerAt().isPresent()) {
                jobsByTimer.add(job);
            }
        }
        return before;
    }

    private void noteRelease(Run run) {
        long serial = ++releaseCounter;
        run.placement().nodes().map(nodeLoads::get).filter(Objects::nonNull).forEach(load -> load.noteRelease(serial));
    }

    private static long timerOf(Job job) {
        return job.nextTimerAt().orElse(Long.MIN_VALUE);
    }

    private void updateIndexes(Job job, int sign) {
        serverTotals.count(job, sign);
        totalsByQueue.computeIfAbsent(job.queue(), queue -> new JobTotals()).count(job, sign);
        quotas.count(job, sign);
        budgets.count(job, sign);
        eligibleTimeClocks.count(job, sign);
        loans.count(job, sign);
        childIndex.count(job, sign);
        boolean running = job.activeRun().filter(Run::isSuspended).isEmpty();
        for (Placement.Part part : job.activeRun().map(Run::retainedParts).orElse(List.of())) {
            nodeLoads
                    .computeIfAbsent(part.node(), node -> new NodeLoad())
                    .count(job.id(), part, running, part.exclusion() != Placement.Exclusion.NONE, sign);
            hostLoads
                    .computeIfAbsent(part.host(), host -> new NodeLoad())
                    .count(job.id(), part, running, part.exclusion() == Placement.Exclusion.HOST, sign);
        }
    }

    private void replaceObject(ObjectKind kind, String name, @Nullable ConfigObject object) {
        put(kind, name, object);
        if (kind != ObjectKind.NODE) {
            quotas.invalidateCaches();
            budgets.invalidateCaches();
        }
    }
}
