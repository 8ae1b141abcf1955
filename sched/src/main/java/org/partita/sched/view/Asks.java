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
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.NodePrice;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.RunClaim;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.request.Select;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.sched.explain.Prospects;
import org.partita.sched.place.Assignment;
import org.partita.sched.place.Demand;
import org.partita.sched.place.PlacementSets;
import org.partita.sched.place.Scopes;
import org.partita.sched.place.Terms;
import org.partita.sched.policy.Almanac;
import org.partita.sched.policy.Hours;
import org.partita.sched.policy.Policy;
import org.partita.sched.timeline.Allowance;
import org.partita.sched.timeline.Length;
import org.partita.sched.timeline.Timeline;

/** Works out what jobs ask for under one configuration, and does the work once for jobs that differ only in walltime. */
public final class Asks {
    private record Key(
            String queue, BitSet open, Select select, Place place, Resources pooled, List<Allowance.Draw> draws) {}

    /** Whether it could fit is worked out only where there are nodes to borrow. */
    private record Placed(Demand demand, Optional<Reason> never, boolean couldFit) {}

    private record Reach(String queue, boolean borrows) {}

    private final ClusterState state;
    private final Sched sched;
    private final Policy policy;
    private final Almanac almanac;
    private final Timeline timeline;
    private final Scopes scopes;
    private final Terms terms;
    private final PlacementSets sets;
    private final Prospects prospects;
    private final Map<Key, Placed> demands = new HashMap<>();
    private final Map<String, Hours> hours = new HashMap<>();
    private final Hours anyTime = Almanac.anyTime();
    private final Map<Reach, List<NodePrice>> prices = new HashMap<>();
    private final Map<Integer, NodePrice> pricesByBerth = new HashMap<>();

    Asks(ClusterState state, Sched sched, Policy policy, Almanac almanac, Timeline timeline) {
        this.state = state;
        this.sched = sched;
        this.policy = policy;
        this.almanac = almanac;
        this.timeline = timeline;
        scopes = new Scopes(state, timeline.fleet());
        terms = new Terms(state.catalog(), timeline.fleet(), scopes);
        sets = new PlacementSets(
                state.catalog(), timeline.fleet(), policy.settings().get(PolicyAttributes.ONLY_EXPLICIT_PSETS));
        prospects = new Prospects(state, timeline.fleet(), scopes);
    }

    public Prospects prospects() {
        return prospects;
    }

    public Scopes scopes() {
        return scopes;
    }

    /** Empty for a job that is another scheduler's. */
    public Optional<Ask> of(Job job) {
        return state.queue(job.queue())
                .filter(sched::serves)
                .map(queue -> job.activeRun()
                        .map(run -> resuming(queue, job, run))
                        .orElseGet(() -> starting(queue, job, nodes -> nodes)));
    }

    int demandsKept() {
        return demands.size();
    }

    /** The prices of the nodes that a waiting job might get, the lowest rate first. */
    public List<NodePrice> prices(Job job) {
        Queue queue = state.queueOf(job);
        return prices.computeIfAbsent(
                new Reach(queue.name(), LoanFit.barsJob(state, job).isEmpty()),
                reach -> (reach.borrows() ? scopes.servingOrLent(queue) : scopes.serving(queue))
                        .stream()
                                .mapToObj(this::priceOf)
                                .distinct()
                                .sorted(Comparator.comparingDouble(NodePrice::rate))
                                .toList());
    }

    /** What a waiting job asks of the nodes of some prices, its own or lent, if they could hold it. */
    public Optional<Ask> atPrices(Job job, Set<NodePrice> wanted) {
        return Optional.of(starting(
                        state.queueOf(job),
                        job,
                        nodes -> nodes.stream()
                                .filter(index -> wanted.contains(priceOf(index)))
                                .collect(BitSet::new, BitSet::set, BitSet::or)))
                .filter(this::couldFit);
    }

    private boolean couldFit(Ask ask) {
        return ask.never().isEmpty() && (ask.borrowing().isPresent() || prospects.couldFit(ask.demand()));
    }

    private NodePrice priceOf(int index) {
        return pricesByBerth.computeIfAbsent(
                index,
                absent -> NodePrice.of(state, timeline.fleet().berth(index).node()));
    }

    /** A job keeps away from the nodes on which it has just failed to start. If it needs them, that is why it waits. */
    private Ask starting(Queue queue, Job job, UnaryOperator<BitSet> narrow) {
        Ask anywhere = among(queue, job, narrow);
        FailedStarts failed = job.failedStarts();
        if (failed.avoided().isEmpty() || !couldFit(anywhere)) {
            return anywhere;
        }
        Ask elsewhere = among(queue, job, nodes -> scopes.notAvoided(narrow.apply(nodes), failed));
        Optional<Reason> backoff = Optional.of(new Reason.FailedToStart(failed.avoided()));
        return couldFit(elsewhere)
                ? elsewhere
                : ask(queue, job, elsewhere.demand(), backoff, Optional.empty(), Optional.empty());
    }

    private Ask among(Queue queue, Job job, UnaryOperator<BitSet> narrow) {
        Request request = Scheduled.request(state, job);
        Placed own = placed(queue, job, request, narrow.apply(scopes.serving(queue)));
        Optional<Demand> borrowing = LoanFit.barsJob(state, job).isPresent()
                        || scopes.servingOrLent(queue).equals(scopes.serving(queue))
                ? Optional.empty()
                : Optional.of(placed(queue, job, request, narrow.apply(scopes.servingOrLent(queue))))
                        .filter(Placed::couldFit)
                        .map(Placed::demand);
        Resources ofQueue = queue.settings().resources(Queue.RESOURCES_AVAILABLE);
        Resources ofServer = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        Optional<Reason> never = whenIdle(Reason.Level.QUEUE, ofQueue, request)
                .or(() -> whenIdle(Reason.Level.SERVER, ofServer, request))
                .or(() -> own.never().filter(reason -> borrowing.isEmpty()));
        return ask(queue, job, own.demand(), never, Optional.empty(), borrowing);
    }

    private Placed placed(Queue queue, Job job, Request request, BitSet among) {
        Key key = new Key(
                queue.name(),
                scopes.openTo(among, job.spec()),
                request.select(),
                request.place(),
                PoolFit.pooled(state.catalog(), request),
                timeline.drawsOf(job));
        return demands.computeIfAbsent(key, absent -> place(queue, key));
    }

    private Ask resuming(Queue queue, Job job, Run run) {
        Place place = new Place(Place.Arrangement.FREE, job.request().place().sharing(), null);
        Demand demand = new Demand(
                terms.pinned(queue.name(), run),
                place,
                timeline.poolsOf(queue.name()),
                run.released(run.pooled()),
                timeline.drawsOf(job));
        Optional<Reason> elsewhere = RunClaim.isBeyondItsScheduler(state, job)
                ? Optional.of(Obstacle.AWAITS_ITS_NODES.reason())
                : Optional.empty();
        return ask(
                queue,
                job,
                demand,
                elsewhere,
                elsewhere.isPresent() ? Optional.empty() : Optional.of(demand.onItsOnlyNodes(timeline.fleet())),
                Optional.empty());
    }

    private Ask ask(
            Queue queue,
            Job job,
            Demand demand,
            Optional<Reason> never,
            Optional<Assignment> resumes,
            Optional<Demand> borrowing) {
        Optional<Reservation> reservation = state.reservations().ofQueue(queue.name());
        // A job that waits for room uses no walltime, so its length is the same at any later time.
        return new Ask(
                queue,
                queue.priority(),
                queue.settings().find(Queue.BACKFILL_DEPTH),
                reservation.isPresent() || !job.isPending()
                        ? anyTime
                        : hours.computeIfAbsent(queue.name(), almanac::hoursOf),
                demand,
                Length.of(job, Long.MAX_VALUE),
                never,
                resumes,
                borrowing,
                reservation);
    }

    private Placed place(Queue queue, Key key) {
        Function<BitSet, Demand> among = nodes -> new Demand(
                terms.of(nodes, key.select()), key.place(), timeline.poolsOf(key.queue()), key.pooled(), key.draws());
        Demand demand = among.apply(key.open());
        BitSet serving = scopes.serving(queue);
        if (!key.open().equals(serving) && !prospects.couldFit(demand) && prospects.couldFit(among.apply(serving))) {
            return new Placed(demand, Optional.of(new Reason.Never(Obstacle.NO_ACCESS.reason())), false);
        }
        boolean borrows =
                !key.open().equals(serving) && state.lending(queue.partition()).borrows();
        return sets.confine(
                        demand,
                        groupKeys(queue),
                        !policy.settings().get(PolicyAttributes.DO_NOT_SPAN_PSETS),
                        prospects::couldFit)
                .map(confined -> new Placed(confined, Optional.empty(), borrows && prospects.couldFit(confined)))
                .orElseGet(() -> new Placed(
                        demand.nowhere(), Optional.of(new Reason.Never(Obstacle.NO_SET_FITS.reason())), false));
    }

    private List<String> groupKeys(Queue queue) {
        return policy.groupsNodes()
                ? queue.settings().find(Queue.NODE_GROUP_KEY).orElse(policy.groupKeys())
                : List.of();
    }

    private Optional<Reason> whenIdle(Reason.Level level, Resources available, Request request) {
        return PoolFit.check(state.catalog(), level, available, Resources.NONE, request);
    }
}
