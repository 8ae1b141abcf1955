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
import org.partita.core.request.Request;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** The whole rule for whether a reservation may have a timetable. The server applies it to every offer that it takes. */
public final class ReservationCheck {
    /** The numbers of the placements that an occurrence had and would have. */
    private record Succession(Optional<Integer> had, int wanted) {}

    private final ClusterState state;
    private final Reservation wanted;
    private final Optional<Timetable> held;
    private final long now;
    private final RunLimitFit limits;
    private final Set<Succession> soundPlacements = new HashSet<>();

    private ReservationCheck(ClusterState state, Reservation wanted, long now) {
        this.state = state;
        this.wanted = wanted;
        this.now = now;
        limits = new RunLimitFit(state, wanted, now);
        held = state.reservations()
                .find(wanted.number())
                .filter(Reservation::holdsNodes)
                .map(Reservation::timetable);
    }

    /** Takes the reservation as it would be. What it holds already is not judged again. */
    public static Optional<Reason> check(ClusterState state, Reservation wanted, long now) {
        ReservationCheck check = new ReservationCheck(state, wanted, now);
        return IntStream.range(0, wanted.timetable().occurrences().size())
                .boxed()
                .flatMap(index -> check.ofOccurrence(index).stream())
                .findFirst();
    }

    /** Why a scheduler's own rules keep it from taking a reservation on, whatever room it has. */
    public static Optional<Reason> unwilling(ClusterState state, Sched sched, Reservation reservation) {
        Settings settings = sched.settings();
        Owner owner = reservation.spec().owner();
        if (!settings.get(Sched.RESV_ENABLE)) {
            return Optional.of(new Reason.Unwilling("resv_enable is False"));
        }
        if (settings.has(Sched.ACL_RESV_USERS)
                && !Acl.admitsUser(settings.list(Sched.ACL_RESV_USERS), owner.user(), owner.host())) {
            return Optional.of(new Reason.Unwilling("acl_resv_users does not admit " + owner.text()));
        }
        long others = state.reservations().all().stream()
                .filter(other -> other.holdsNodes() && other.number() != reservation.number())
                .filter(countedBy(sched))
                .count();
        return settings.find(Sched.MAX_RESV)
                .filter(most -> others >= most)
                .map(most -> new Reason.Unwilling("it has its max_resv of " + most + " reservations"));
    }

    /** Why a scheduler's max_resv_res has no room for a reservation during some time. */
    public static Optional<Reason> overLimit(
            ClusterState state, Sched sched, Reservation reservation, long from, long until) {
        Resources limits = sched.settings().resources(Sched.MAX_RESV_RES);
        Commitments others = new Commitments(state, from, until, number -> number == reservation.number());
        return limits.values().entrySet().stream()
                .filter(limit -> !others.leaveOf(
                        limits.only(limit.getKey()::equals),
                        PoolFit.pooled(state.catalog(), reservation),
                        countedBy(sched)))
                .findFirst()
                .map(limit -> new Reason.Unwilling("its reservations would hold more than max_resv_res."
                        + limit.getKey() + " = " + limit.getValue().text()));
    }

    private static Predicate<Reservation> countedBy(Sched sched) {
        return reservation -> !reservation.isMaintenance() && sched.partitions().contains(reservation.partition());
    }

    private Optional<Reason> ofOccurrence(int index) {
        Occurrence occurrence = wanted.timetable().occurrences().get(index);
        Placement placement = wanted.timetable().placementOf(occurrence);
        Optional<Occurrence> before =
                held.map(timetable -> timetable.occurrences().get(index));
        Optional<Placement> had = before.flatMap(old -> held.map(timetable -> timetable.placementOf(old)));
        boolean longer = before.filter(old -> old.start() <= occurrence.start() && occurrence.end() <= old.end())
                .isEmpty();
        if (!longer && had.equals(Optional.of(placement))) {
            return Optional.empty();
        }
        Set<List<Placement.Part>> kept =
                new HashSet<>(had.map(old -> Placement.byNode(old.parts())).orElse(List.of()));
        Commitments others = new Commitments(
                state, Math.max(now, occurrence.start()), occurrence.end(), number -> number == wanted.number(), now);
        boolean unseen = soundPlacements.add(new Succession(before.map(Occurrence::placement), occurrence.placement()));
        return (unseen
                        ? ofChunks(
                                wanted.requestOf(occurrence),
                                placement,
                                had.map(Placement::parts).orElse(List.of()))
                        : Optional.<Reason>empty())
                .or(() -> Placement.byNode(placement.parts()).stream()
                        .filter(parts -> longer || !kept.contains(parts))
                        .filter(parts -> !fits(parts, kept.contains(parts), others))
                        .<Reason>map(parts -> new Reason.NodeTaken(parts.get(0).node()))
                        .findFirst())
                .or(() -> longer ? ofPools(others) : Optional.empty());
    }

    /** A chunk may stay on a node that has been lost. */
    private Optional<Reason> ofChunks(Request request, Placement placement, List<Placement.Part> had) {
        List<Resources> chunks = request.select().expanded();
        if (chunks.size() != placement.parts().size()) {
            return Optional.of(Obstacle.WRONG_ARRANGEMENT.reason());
        }
        for (int i = 0; i < chunks.size(); i++) {
            Placement.Part part = placement.parts().get(i);
            if (i < had.size() && part.equals(had.get(i))) {
                continue;
            }
            Node node = state.node(part.node()).filter(Node::isInService).orElse(null);
            if (node == null
                    || !part.equals(NodeFit.part(state.catalog(), chunks.get(i), i == 0, request.place(), node))
                    || NodeFit.mismatch(node.available(), NodeFit.matched(state.catalog(), chunks.get(i)))
                            .isPresent()) {
                return Optional.of(new Reason.NodeTaken(part.node()));
            }
        }
        return Arrangement.holds(state, request.place(), placement.parts())
                ? Optional.empty()
                : Optional.of(Obstacle.WRONG_ARRANGEMENT.reason());
    }

    private boolean fits(List<Placement.Part> parts, boolean kept, Commitments others) {
        return state.node(parts.get(0).node())
                .map(node -> (kept || ReservationFit.mayUse(state, wanted.spec(), wanted.partition(), node))
                        && others.leaveRoom(node, parts, true))
                .orElse(kept);
    }

    private Optional<Reason> ofPools(Commitments others) {
        if (!others.leaveOnServer(PoolFit.pooled(state.catalog(), wanted))) {
            return Optional.of(Obstacle.SERVER_RESOURCES_TAKEN.reason());
        }
        return limits.during(others.from(), others.until())
                .or(() -> state.schedOf(wanted.partition())
                        .flatMap(sched -> overLimit(state, sched, wanted, others.from(), others.until())));
    }
}
