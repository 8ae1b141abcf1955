package org.partita.sched.reserve;

import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.partita.core.cluster.Node;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationFit;
import org.partita.core.job.Placement;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.Request;
import org.partita.core.request.Select;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.Question;
import org.partita.sched.explain.Misfits;
import org.partita.sched.place.Assignment;
import org.partita.sched.place.Demand;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.Openings;
import org.partita.sched.place.PlacementSets;
import org.partita.sched.place.Scopes;
import org.partita.sched.place.Terms;
import org.partita.sched.plan.Planner;
import org.partita.sched.policy.Hours;
import org.partita.sched.policy.Policy;
import org.partita.sched.timeline.Claims;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.Length;
import org.partita.sched.timeline.Outline;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Tenure;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.Window;

/** The nodes that one reservation may have, on a timeline of its own where every job runs for its whole walltime. */
final class Grounds {
    private final ClusterState state;
    private final Request request;
    private final Timeline timeline;
    private final Fleet fleet;
    private final Scopes scopes;
    private final Terms terms;
    private final PlacementSets sets;
    private final BitSet open = new BitSet();
    private final Demand demand;
    private final IdentityHashMap<Placement, Claims> claims = new IdentityHashMap<>();

    Grounds(ClusterState state, Policy policy, Question.Reserve question, List<Planner.Booking> topJobs, long now) {
        this.state = state;
        Reservation wanted = question.wanted();
        request = wanted.request();
        boolean vacates = question.purpose() == Question.Purpose.MOVE && !wanted.isRunning();
        timeline = new Timeline(
                state,
                Outline.forReserving(policy.nodeKeys(), other -> !vacates || other.number() != wanted.number()),
                now);
        fleet = timeline.fleet();
        topJobs.forEach(booking -> timeline.add(spanOf(booking)));
        scopes = new Scopes(state, fleet);
        terms = new Terms(state.catalog(), fleet, scopes);
        sets = new PlacementSets(state.catalog(), fleet, policy.settings().get(PolicyAttributes.ONLY_EXPLICIT_PSETS));
        fleet.berths()
                .forEach(berth -> open.set(
                        berth.index(),
                        berth.tenure().equals(Tenure.OWN)
                                && ReservationFit.mayUse(state, wanted.spec(), question.partition(), berth.node())));
        Demand anywhere = new Demand(
                terms.of(open, request.select()),
                request.place(),
                timeline.serverPools(),
                PoolFit.pooled(state.catalog(), wanted),
                List.of());
        demand = sets.confine(
                        anywhere,
                        policy.groupsNodes() ? policy.groupKeys() : List.of(),
                        !policy.settings().get(PolicyAttributes.DO_NOT_SPAN_PSETS),
                        Openings.whenIdle(fleet, berth -> true)::hold)
                .orElseGet(anywhere::nowhere);
    }

    Optional<Reason> poolShortfall(Window window) {
        return demand.fitsPools(window) ? Optional.empty() : Optional.of(Obstacle.SERVER_RESOURCES_TAKEN.reason());
    }

    Optional<Placement> place(Window window) {
        return find(demand, window).map(this::placementOf);
    }

    Optional<EarliestFit.Slot> earliest(long from, long seconds, Hours hours) {
        return EarliestFit.after(from - 1, timeline, demand, Length.exactly(seconds), hours);
    }

    /** Whether the reservation can have these chunks during a window. */
    boolean holds(Placement placement, Window window) {
        return placement
                        .nodes()
                        .allMatch(node -> fleet.find(node)
                                .filter(berth -> berth.isUsable() && open.get(berth.index()))
                                .isPresent())
                && claims.computeIfAbsent(placement, fleet::claimsOfReserved).fitDuring(window);
    }

    /** For some of its chunks, on the nodes that pass a test and share a placement set with the ones that it keeps. */
    Demand demandFor(Select chunks, Predicate<Node> allowed, List<String> kept) {
        BitSet nodes = new BitSet();
        open.stream().filter(index -> allowed.test(fleet.berth(index).node())).forEach(nodes::set);
        Demand anywhere = new Demand(terms.of(nodes, chunks), request.place(), List.of(), Resources.NONE, List.of());
        List<BitSet> shared = demand.sets().stream()
                .filter(set -> kept.stream()
                        .flatMap(node -> fleet.find(node).stream())
                        .allMatch(berth -> set.get(berth.index())))
                .toList();
        return shared.isEmpty() && request.place().group() != null ? anywhere.nowhere() : anywhere.within(shared);
    }

    /** A node for each chunk. */
    Optional<List<String>> find(Demand some, Window window) {
        return Openings.during(fleet, window).findLeastBurdened(some).map(Assignment::nodes);
    }

    Reason misfit(Window window) {
        return misfit(demand, window);
    }

    Reason misfit(Demand some, Window window) {
        return open.isEmpty()
                ? Obstacle.NO_RESERVABLE_NODES.reason()
                : Misfits.of(
                        fleet,
                        scopes,
                        open,
                        some,
                        Openings.during(fleet, window).room());
    }

    Placement placementOf(List<String> nodes) {
        return new Placement(NodeFit.parts(state, request, nodes));
    }

    private Span spanOf(Planner.Booking booking) {
        Claims taken = fleet.claimsOfReserved(booking.placement());
        Resources pooled = PoolFit.pooled(state.catalog(), booking.job().request());
        timeline.serverPools().forEach(pool -> taken.onPool(pool, pooled));
        return new Span(booking.job().id(), booking.window(), true, taken);
    }
}
