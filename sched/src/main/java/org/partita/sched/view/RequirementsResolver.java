package org.partita.sched.view;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.NodePrice;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.Select;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.sched.explain.FeasibilityChecker;
import org.partita.sched.place.ChunkGrouper;
import org.partita.sched.place.EligibleNodes;
import org.partita.sched.place.NodeAssignment;
import org.partita.sched.place.PlacementSets;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.policy.PrimeTimeCalendar;
import org.partita.sched.policy.QueueHours;
import org.partita.sched.policy.SchedulingPolicy;
import org.partita.sched.timeline.PlannedDuration;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.TrackedRunLimit;

/**
 * Computes the requirements of jobs under one configuration. Demands are cached, so the work is done once for jobs that
 * differ only in walltime.
 */
public final class RequirementsResolver {
    private record DemandKey(
            String queue,
            BitSet allowed,
            Select select,
            Place place,
            Resources pooled,
            List<TrackedRunLimit.LimitUse> limitUses) {}

    /** A demand and what is known about it. Whether it could fit is computed only where there are nodes to borrow. */
    private record CheckedDemand(ResourceDemand demand, Optional<Reason> neverReason, boolean couldFit) {}

    private record PriceKey(String queue, boolean borrows) {}

    private final ClusterState state;
    private final Sched sched;
    private final SchedulingPolicy policy;
    private final PrimeTimeCalendar calendar;
    private final Timeline timeline;
    private final EligibleNodes eligibleNodes;
    private final ChunkGrouper chunkGrouper;
    private final PlacementSets sets;
    private final FeasibilityChecker feasibility;
    private final Map<DemandKey, CheckedDemand> demandCache = new HashMap<>();
    private final Map<String, QueueHours> hours = new HashMap<>();
    private final QueueHours anyTime = PrimeTimeCalendar.anyTime();
    private final Map<PriceKey, List<NodePrice>> prices = new HashMap<>();
    private final Map<Integer, NodePrice> pricesBySlot = new HashMap<>();

    RequirementsResolver(
            ClusterState state, Sched sched, SchedulingPolicy policy, PrimeTimeCalendar calendar, Timeline timeline) {
        this.state = state;
        this.sched = sched;
        this.policy = policy;
        this.calendar = calendar;
        this.timeline = timeline;
        eligibleNodes = new EligibleNodes(state, timeline.nodeIndex());
        chunkGrouper = new ChunkGrouper(state.catalog(), timeline.nodeIndex(), eligibleNodes);
        sets = new PlacementSets(
                state.catalog(), timeline.nodeIndex(), policy.settings().get(PolicyAttributes.ONLY_EXPLICIT_PSETS));
        feasibility = new FeasibilityChecker(state, timeline.nodeIndex(), eligibleNodes);
    }

    public FeasibilityChecker feasibility() {
        return feasibility;
    }

    public EligibleNodes eligibleNodes() {
        return eligibleNodes;
    }

    /** Returns empty for a job that belongs to another scheduler. */
    public Optional<JobRequirements> resolve(Job job) {
        return state.queue(job.queue())
                .filter(sched::serves)
                .map(queue -> job.activeRun()
                        .map(run -> forResume(queue, job, run))
                        .orElseGet(() -> forStart(queue, job, nodes -> nodes)));
    }

    int cachedDemandCount() {
        return demandCache.size();
    }

    /** The prices of the nodes that a waiting job might get, the lowest rate first. */
    public List<NodePrice> prices(Job job) {
        Queue queue = state.queueOf(job);
        return prices.computeIfAbsent(
                new PriceKey(queue.name(), LoanFit.whyCannotBorrow(state, job).isEmpty()),
                key -> (key.borrows() ? eligibleNodes.servingOrLent(queue) : eligibleNodes.serving(queue))
                        .stream()
                                .mapToObj(this::priceOf)
                                .distinct()
                                .sorted(Comparator.comparingDouble(NodePrice::rate))
                                .toList());
    }

    /**
     * Returns a waiting job's requirements restricted to the nodes of some prices, own or lent, or empty if those nodes
     * could not hold it.
     */
    public Optional<JobRequirements> resolveAtPrices(Job job, Set<NodePrice> wanted) {
        return Optional.of(forStart(
                        state.queueOf(job),
                        job,
                        nodes -> nodes.stream()
                                .filter(index -> wanted.contains(priceOf(index)))
                                .collect(BitSet::new, BitSet::set, BitSet::or)))
                .filter(this::couldFit);
    }

    private boolean couldFit(JobRequirements requirements) {
        return requirements.neverReason().isEmpty()
                && (requirements.borrowingDemand().isPresent() || feasibility.couldFit(requirements.demand()));
    }

    private NodePrice priceOf(int index) {
        return pricesBySlot.computeIfAbsent(
                index,
                absent ->
                        NodePrice.of(state, timeline.nodeIndex().nodeSlot(index).node()));
    }

    /**
     * A job avoids the nodes on which it has just failed to start. If it cannot fit without them, that backoff is its
     * reason to wait.
     */
    private JobRequirements forStart(Queue queue, Job job, UnaryOperator<BitSet> narrow) {
        JobRequirements anywhere = forNodes(queue, job, narrow);
        FailedStarts failed = job.failedStarts();
        if (failed.avoidedMoms().isEmpty() || !couldFit(anywhere)) {
            return anywhere;
        }
        JobRequirements elsewhere =
                forNodes(queue, job, nodes -> eligibleNodes.notAvoided(narrow.apply(nodes), failed));
        Optional<Reason> backoff = Optional.of(new Reason.FailedToStart(failed.avoidedMoms()));
        return couldFit(elsewhere)
                ? elsewhere
                : build(queue, job, elsewhere.demand(), backoff, Optional.empty(), Optional.empty());
    }

    private JobRequirements forNodes(Queue queue, Job job, UnaryOperator<BitSet> narrow) {
        ResourceRequest request = EffectiveRequest.of(state, job);
        CheckedDemand own = cachedDemand(queue, job, request, narrow.apply(eligibleNodes.serving(queue)));
        Optional<ResourceDemand> borrowing = LoanFit.whyCannotBorrow(state, job).isPresent()
                        || eligibleNodes.servingOrLent(queue).equals(eligibleNodes.serving(queue))
                ? Optional.empty()
                : Optional.of(cachedDemand(queue, job, request, narrow.apply(eligibleNodes.servingOrLent(queue))))
                        .filter(CheckedDemand::couldFit)
                        .map(CheckedDemand::demand);
        Resources ofQueue = queue.settings().resources(Queue.RESOURCES_AVAILABLE);
        Resources ofServer = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        Optional<Reason> never = PoolFit.check(state.catalog(), Reason.Level.QUEUE, ofQueue, Resources.NONE, request)
                .or(() -> PoolFit.check(state.catalog(), Reason.Level.SERVER, ofServer, Resources.NONE, request))
                .or(() -> own.neverReason().filter(reason -> borrowing.isEmpty()));
        return build(queue, job, own.demand(), never, Optional.empty(), borrowing);
    }

    private CheckedDemand cachedDemand(Queue queue, Job job, ResourceRequest request, BitSet among) {
        DemandKey key = new DemandKey(
                queue.name(),
                eligibleNodes.accessibleTo(among, job.spec()),
                request.select(),
                request.place(),
                PoolFit.pooled(state.catalog(), request),
                timeline.limitUsesOf(job));
        return demandCache.computeIfAbsent(key, absent -> buildDemand(queue, key));
    }

    private JobRequirements forResume(Queue queue, Job job, Run run) {
        Place place = new Place(Place.Arrangement.FREE, job.request().place().sharing(), null);
        ResourceDemand demand = new ResourceDemand(
                chunkGrouper.pinnedGroups(queue.name(), run),
                place,
                timeline.poolsOf(queue.name()),
                run.released(run.pooled()),
                timeline.limitUsesOf(job));
        Optional<Reason> elsewhere = RunClaim.isUnschedulable(state, job)
                ? Optional.of(ReasonCode.AWAITS_ITS_NODES.reason())
                : Optional.empty();
        return build(
                queue,
                job,
                demand,
                elsewhere,
                elsewhere.isPresent() ? Optional.empty() : Optional.of(demand.pinnedAssignment(timeline.nodeIndex())),
                Optional.empty());
    }

    private JobRequirements build(
            Queue queue,
            Job job,
            ResourceDemand demand,
            Optional<Reason> never,
            Optional<NodeAssignment> resumes,
            Optional<ResourceDemand> borrowing) {
        Optional<Reservation> reservation = state.reservations().ofQueue(queue.name());
        // A waiting job uses no walltime, so its remaining duration is the same at any later time.
        return new JobRequirements(
                queue,
                queue.priority(),
                queue.settings().find(Queue.BACKFILL_DEPTH),
                reservation.isPresent() || !job.isPending()
                        ? anyTime
                        : hours.computeIfAbsent(queue.name(), calendar::hoursOf),
                demand,
                PlannedDuration.of(job, Long.MAX_VALUE),
                never,
                resumes,
                borrowing,
                reservation);
    }

    private CheckedDemand buildDemand(Queue queue, DemandKey key) {
        Function<BitSet, ResourceDemand> among = nodes -> new ResourceDemand(
                chunkGrouper.group(nodes, key.select()),
                key.place(),
                timeline.poolsOf(key.queue()),
                key.pooled(),
                key.limitUses());
        ResourceDemand demand = among.apply(key.allowed());
        BitSet serving = eligibleNodes.serving(queue);
        if (!key.allowed().equals(serving)
                && !feasibility.couldFit(demand)
                && feasibility.couldFit(among.apply(serving))) {
            return new CheckedDemand(demand, Optional.of(new Reason.Never(ReasonCode.NO_ACCESS.reason())), false);
        }
        boolean borrows = !key.allowed().equals(serving)
                && state.lending(queue.partition()).isBorrowingEnabled();
        return sets.confine(
                        demand,
                        groupKeys(queue),
                        !policy.settings().get(PolicyAttributes.DO_NOT_SPAN_PSETS),
                        feasibility::couldFit)
                .map(confined ->
                        new CheckedDemand(confined, Optional.empty(), borrows && feasibility.couldFit(confined)))
                .orElseGet(() -> new CheckedDemand(
                        demand.unsatisfiable(), Optional.of(new Reason.Never(ReasonCode.NO_SET_FITS.reason())), false));
    }

    private List<String> groupKeys(Queue queue) {
        return policy.groupsNodes()
                ? queue.settings().find(Queue.NODE_GROUP_KEY).orElse(policy.groupKeys())
                : List.of();
    }
}
