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
import org.partita.core.state.ReservationIndex;
import org.partita.core.value.Resources;

/** Decides which nodes a reservation may use, and finds the lost nodes that degrade it. */
public final class ReservationNodeFit {
    private ReservationNodeFit() {}

    /** Whether a reservation in a partition may be given a node, provided that the node is up. */
    public static boolean mayUse(ClusterState state, ReservationSpec spec, String partition, Node node) {
        Optional<String> tie = Optional.ofNullable(spec.origin())
                .map(ReservationSpec.Origin::queue)
                .filter(queue -> state.hasTiedNodes(queue, partition));
        return node.partition().equals(partition)
                && node.queue().equals(tie)
                && node.settings().get(Node.RESV_ENABLE)
                && NodeFit.acls(state, node).stream().allMatch(acl -> acl.admits(spec.owner(), spec.project()));
    }

    /**
     * The nodes of an occurrence that it can no longer count on, each with the cause. A maintenance reservation never
     * loses a node.
     */
    public static Map<String, String> lostNodes(ClusterState state, Reservation reservation, Occurrence occurrence) {
        Map<String, String> losses = new LinkedHashMap<>();
        if (reservation.hasReservedNodes() && !reservation.isMaintenance()) {
            for (List<Placement.Part> parts : Placement.byNode(
                    reservation.timetable().placementOf(occurrence).parts())) {
                lossCause(state, reservation, occurrence, parts)
                        .ifPresent(cause -> losses.put(parts.get(0).node(), cause));
            }
        }
        return losses;
    }

    /** The first occurrence that has lost a node. */
    public static Optional<Occurrence> firstDegraded(ClusterState state, Reservation reservation) {
        // Occurrences with the same placement lose the same nodes, except to maintenance, so one of each is enough.
        Set<Integer> placements = new HashSet<>();
        Stream<Occurrence> serviced = state.reservations().maintenance().stream()
                .map(maintenance -> maintenance.timetable().first())
                .flatMap(time -> reservation.timetable().between(time.start(), time.end()).stream());
        return Stream.concat(
                        reservation.timetable().occurrences().stream().filter(each -> placements.add(each.placement())),
                        serviced)
                .filter(occurrence -> !lostNodes(state, reservation, occurrence).isEmpty())
                .min(Comparator.comparingLong(Occurrence::start));
    }

    /** Finds a maintenance reservation that has the node during an occurrence of an ordinary reservation. */
    public static Optional<Reservation> overlappingMaintenance(
            ClusterState state, Reservation of, Occurrence occurrence, Node node) {
        return state.reservations().onHost(node.host()).stream()
                .map(ReservationIndex.OnHost::reservation)
                .filter(other -> other.isMaintenance() && !of.isMaintenance())
                .filter(other -> !other.timetable()
                        .between(occurrence.start(), occurrence.end())
                        .isEmpty())
                .findFirst();
    }

    /** Returns false only if the request would not fit on a partition's nodes even if all of them were up and idle. */
    public static boolean mightFit(ClusterState state, ReservationSpec spec, String partition) {
        List<Node> nodes = state.nodes()
                .filter(node -> mayUse(state, spec, partition, node))
                .toList();
        return CapacityEstimate.mightFit(state, spec.request(), nodes);
    }

    private static Optional<String> lossCause(
            ClusterState state, Reservation reservation, Occurrence occurrence, List<Placement.Part> parts) {
        Node node = state.node(parts.get(0).node())
                .filter(found -> found.partition().equals(reservation.partition()))
                .orElse(null);
        if (node == null) {
            return Optional.of("is no longer in its partition");
        }
        if (!node.isInService()) {
            return Optional.of(node.up() || node.power().isAsleep() ? "is offline" : "is down");
        }
        Resources taken = Placement.takenBy(parts);
        if (!node.host().equals(parts.get(0).host())
                || NodeFit.shortfall(node.available(), Resources.NONE, taken).isPresent()) {
            return Optional.of("no longer offers what was reserved");
        }
        return overlappingMaintenance(state, reservation, occurrence, node)
                .map(other -> "is in maintenance reservation " + other.queue());
    }
}
