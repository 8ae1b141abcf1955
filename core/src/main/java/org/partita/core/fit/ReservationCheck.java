package org.partita.core.fit;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.partita.core.access.Acl;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Owner;
import org.partita.core.job.Placement;
import org.partita.core.request.ResourceRequest;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * The complete check of whether a reservation may have the given times and nodes. The server applies it to every
 * scheduler's offer that it accepts.
 */
public final class ReservationCheck {
    /** The indexes of an occurrence's current and proposed placements. */
    private record PlacementChange(Optional<Integer> had, int wanted) {}

    private final ClusterState state;
    private final Reservation wanted;
    private final Optional<ReservationTimetable> currentTimetable;
    private final long now;
    private final ReservationLimitFit limits;
    private final Set<PlacementChange> checkedPlacements = new HashSet<>();

    private ReservationCheck(ClusterState state, Reservation wanted, long now) {
        this.state = state;
        this.wanted = wanted;
        this.now = now;
        limits = new ReservationLimitFit(state, wanted, now);
        currentTimetable = state.reservations()
                .find(wanted.number())
                .filter(Reservation::hasReservedNodes)
                .map(Reservation::timetable);
    }

    /**
     * Checks a reservation as it would be after the change. The times and nodes that it already has are not checked
     * again.
     */
    public static Optional<Reason> check(ClusterState state, Reservation wanted, long now) {
        ReservationCheck check = new ReservationCheck(state, wanted, now);
        return IntStream.range(0, wanted.timetable().occurrences().size())
                .boxed()
                .flatMap(index -> check.checkOccurrence(index).stream())
                .findFirst();
    }

    /** Returns a reason if a scheduler's own rules keep it from accepting a reservation, however much room it has. */
    public static Optional<Reason> checkSchedulerRules(ClusterState state, Sched sched, Reservation reservation) {
        Settings settings = sched.settings();
        Owner owner = reservation.spec().owner();
        if (!settings.get(Sched.RESV_ENABLE)) {
            return Optional.of(new Reason.SchedulerDeclined("resv_enable is False"));
        }
        if (settings.has(Sched.ACL_RESV_USERS)
                && !Acl.admitsUser(settings.list(Sched.ACL_RESV_USERS), owner.user(), owner.host())) {
            return Optional.of(new Reason.SchedulerDeclined("acl_resv_users does not admit " + owner.text()));
        }
        long others = state.reservations().all().stream()
                .filter(other -> other.hasReservedNodes() && other.number() != reservation.number())
                .filter(countedBy(sched))
                .count();
        return settings.find(Sched.MAX_RESV)
                .filter(max -> others >= max)
                .map(max -> new Reason.SchedulerDeclined("it has its max_resv of " + max + " reservations"));
    }

    /** Returns a reason if a reservation would exceed a scheduler's max_resv_res during an interval. */
    public static Optional<Reason> checkMaxResvRes(
            ClusterState state, Sched sched, Reservation reservation, long from, long until) {
        Resources limits = sched.settings().resources(Sched.MAX_RESV_RES);
        CommittedResources others =
                new CommittedResources(state, from, until, number -> number == reservation.number());
        return limits.values().entrySet().stream()
                .filter(limit -> !others.hasRoomUnderLimits(
                        limits.filter(limit.getKey()::equals),
                        PoolFit.pooled(state.catalog(), reservation),
                        countedBy(sched)))
                .findFirst()
                .map(limit -> new Reason.SchedulerDeclined("its reservations would hold more than max_resv_res."
                        + limit.getKey() + " = " + limit.getValue().text()));
    }

    private static Predicate<Reservation> countedBy(Sched sched) {
        return reservation -> !reservation.isMaintenance() && sched.partitions().contains(reservation.partition());
    }

    private Optional<Reason> checkOccurrence(int index) {
        Occurrence occurrence = wanted.timetable().occurrences().get(index);
        Placement placement = wanted.timetable().placementOf(occurrence);
        Optional<Occurrence> before =
                currentTimetable.map(timetable -> timetable.occurrences().get(index));
        Optional<Placement> had = before.flatMap(old -> currentTimetable.map(timetable -> timetable.placementOf(old)));
        boolean longer = before.filter(old -> old.start() <= occurrence.start() && occurrence.end() <= old.end())
                .isEmpty();
        if (!longer && had.equals(Optional.of(placement))) {
            return Optional.empty();
        }
        Set<List<Placement.Part>> kept =
                new HashSet<>(had.map(old -> Placement.byNode(old.parts())).orElse(List.of()));
        CommittedResources others = new CommittedResources(
                state, Math.max(now, occurrence.start()), occurrence.end(), number -> number == wanted.number(), now);
        boolean unseen =
                checkedPlacements.add(new PlacementChange(before.map(Occurrence::placement), occurrence.placement()));
        return (unseen
                        ? checkChunks(
                                wanted.requestOf(occurrence),
                                placement,
                                had.map(Placement::parts).orElse(List.of()))
                        : Optional.<Reason>empty())
                .or(() -> Placement.byNode(placement.parts()).stream()
                        .filter(parts -> longer || !kept.contains(parts))
                        .filter(parts -> !fits(parts, kept.contains(parts), others))
                        .<Reason>map(parts -> new Reason.NodeTaken(parts.get(0).node()))
                        .findFirst())
                .or(() -> longer ? checkPools(others) : Optional.empty());
    }

    /** A chunk that does not move is not checked, so it may stay on a node that has been lost. */
    private Optional<Reason> checkChunks(ResourceRequest request, Placement placement, List<Placement.Part> had) {
        List<Resources> chunks = request.select().expanded();
        if (chunks.size() != placement.parts().size()) {
            return Optional.of(ReasonCode.WRONG_ARRANGEMENT.reason());
        }
        for (int i = 0; i < chunks.size(); i++) {
            Placement.Part part = placement.parts().get(i);
            if (i < had.size() && part.equals(had.get(i))) {
                continue;
            }
            Node node = state.node(part.node()).filter(Node::isInService).orElse(null);
            if (node == null
                    || !part.equals(NodeFit.placeChunk(state.catalog(), chunks.get(i), i == 0, request.place(), node))
                    || NodeFit.mismatch(node.available(), NodeFit.nonConsumables(state.catalog(), chunks.get(i)))
                            .isPresent()) {
                return Optional.of(new Reason.NodeTaken(part.node()));
            }
        }
        return ArrangementFit.isSatisfied(state, request.place(), placement.parts())
                ? Optional.empty()
                : Optional.of(ReasonCode.WRONG_ARRANGEMENT.reason());
    }

    private boolean fits(List<Placement.Part> parts, boolean kept, CommittedResources others) {
        return state.node(parts.get(0).node())
                .map(node -> (kept || ReservationNodeFit.mayUse(state, wanted.spec(), wanted.partition(), node))
                        && others.hasRoomOnNode(node, parts, true))
                .orElse(kept);
    }

    private Optional<Reason> checkPools(CommittedResources others) {
        if (!others.hasRoomOnServer(PoolFit.pooled(state.catalog(), wanted))) {
            return Optional.of(ReasonCode.SERVER_RESOURCES_TAKEN.reason());
        }
        return limits.checkDuring(others.from(), others.until())
                .or(() -> state.schedOf(wanted.partition())
                        .flatMap(sched -> checkMaxResvRes(state, sched, wanted, others.from(), others.until())));
    }
}
