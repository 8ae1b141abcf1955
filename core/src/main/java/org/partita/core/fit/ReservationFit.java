package org.partita.core.fit;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Reservations;
import org.partita.core.value.Resources;

/** What a reservation needs of a node, and what becomes of it when a node is lost. */
public final class ReservationFit {
    private ReservationFit() {}

    /** Whether a reservation in a partition may be given a node when that is up. */
    public static boolean mayUse(ClusterState state, ReservationSpec spec, String partition, Node node) {
        Optional<String> tie = Optional.ofNullable(spec.origin())
                .map(ReservationSpec.Origin::queue)
                .filter(queue -> state.hasTiedNodes(queue, partition));
        return node.partition().equals(partition)
                && node.queue().equals(tie)
                && node.settings().get(Node.RESV_ENABLE)
                && NodeFit.acls(state, node).stream().allMatch(acl -> acl.admits(spec.owner(), spec.project()));
    }

    /** The nodes that an occurrence has and cannot count on, each with the cause. A maintenance reservation has none. */
    public static Map<String, String> losses(ClusterState state, Reservation reservation, Occurrence occurrence) {
        Map<String, String> losses = new LinkedHashMap<>();
        if (reservation.holdsNodes() && !reservation.isMaintenance()) {
            for (List<Placement.Part> parts : Placement.byNode(
                    reservation.timetable().placementOf(occurrence).parts())) {
                loss(state, reservation, occurrence, parts)
                        .ifPresent(cause -> losses.put(parts.get(0).node(), cause));
            }
        }
        return losses;
    }

    /** The first occurrence that has lost a node. */
    public static Optional<Occurrence> firstDegraded(ClusterState state, Reservation reservation) {
        // Only maintenance can tell two occurrences with one placement apart.
        Set<Integer> placements = new HashSet<>();
        Stream<Occurrence> serviced = state.reservations().maintenance().stream()
                .map(maintenance -> maintenance.timetable().first())
                .flatMap(time -> reservation.timetable().between(time.start(), time.end()).stream());
        return Stream.concat(
                        reservation.timetable().occurrences().stream().filter(each -> placements.add(each.placement())),
                        serviced)
                .filter(occurrence -> !losses(state, reservation, occurrence).isEmpty())
                .min(Comparator.comparingLong(Occurrence::start));
    }

    /** The maintenance reservation that has a node during an occurrence of another kind. */
    public static Optional<Reservation> maintenance(
            ClusterState state, Reservation of, Occurrence occurrence, Node node) {
        return state.reservations().on(node.host()).stream()
                .map(Reservations.OnHost::reservation)
                .filter(other -> other.isMaintenance() && !of.isMaintenance())
                .filter(other -> !other.timetable()
                        .between(occurrence.start(), occurrence.end())
                        .isEmpty())
                .findFirst();
    }

    /** False only if a partition's nodes could not hold a request even if all were up and idle. */
    public static boolean mightHold(ClusterState state, ReservationSpec spec, String partition) {
        List<Node> nodes = state.nodes()
                .filter(node -> mayUse(state, spec, partition, node))
                .toList();
        return Capacity.mightHold(state, spec.request(), nodes);
    }

    private static Optional<String> loss(
            ClusterState state, Reservation reservation, Occurrence occurrence, List<Placement.Part> parts) {
        Node node = state.node(parts.get(0).node())
                .filter(found -> found.partition().equals(reservation.partition()))
                .orElse(null);
        if (node == null) {
            return Optional.of("is no longer in its partition");
        }
        if (!node.isInService()) {
            return Optional.of(node.up() || node.power().sleeps() ? "is offline" : "is down");
        }
        Resources taken = Placement.takenBy(parts);
        if (!node.host().equals(parts.get(0).host())
                || NodeFit.shortfall(node.available(), Resources.NONE, taken).isPresent()) {
            return Optional.of("no longer offers what was reserved");
        }
        return maintenance(state, reservation, occurrence, node)
                .map(other -> "is in maintenance reservation " + other.queue());
    }
}
