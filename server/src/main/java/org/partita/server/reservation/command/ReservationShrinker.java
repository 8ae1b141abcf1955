package org.partita.server.reservation.command;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.Select;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * Releases some of a reservation's chunks in its current or next occurrence. It prefers to keep the chunks that its
 * jobs run on, and then those on nodes that are in service.
 */
final class ReservationShrinker {
    private final ClusterState state;
    private final List<Resources> before;
    private final List<Resources> after;
    private final Map<String, Resources> inUse = new HashMap<>();

    private ReservationShrinker(ClusterState state, Reservation reservation, Select select) {
        this.state = state;
        before = reservation.request().select().expanded();
        after = select.expanded();
        for (Job job : ReservationQueues.activeJobs(state, reservation)) {
            for (Placement.Part part : job.activeRun().orElseThrow().placement().parts()) {
                inUse.merge(part.node(), part.taken(), Resources::plus);
            }
        }
    }

    static Reservation shrink(ClusterState state, Reservation reservation, Resources select) {
        Resources jobWide = state.catalog()
                .filter(reservation.request().resources(), def -> !def.isHostLevel())
                .without(BuiltInResources.NODES);
        ReservationTimetable timetable = reservation.timetable();
        if (!reservation.hasReservedNodes() && timetable.occurrences().size() > 1) {
            throw ErrorCode.BAD_STATE.because("a standing reservation can give up chunks once it is confirmed");
        }
        ResourceRequest request = ReservationRequestParser.request(state, select.withDefaults(jobWide));
        ReservationShrinker shrinker = new ReservationShrinker(state, reservation, request.select());
        shrinker.requireSubset();
        if (reservation.hasReservedNodes()) {
            timetable = timetable.withFirstPlacement(shrinker.keptPlacement(timetable.placementOf(timetable.first())));
        }
        Reservation shrunk = reservation.shrunkTo(request, timetable);
        shrinker.requireRoomForJobs(reservation.reservedByNode(), shrunk.reservedByNode());
        return shrunk;
    }

    private void requireSubset() {
        Map<Resources, Integer> left = new HashMap<>();
        before.forEach(chunk -> left.merge(chunk, 1, Integer::sum));
        for (Resources chunk : after) {
            if (left.merge(chunk, -1, Integer::sum) < 0) {
                throw ErrorCode.SELECT_NOT_SUBSET.refusal();
            }
        }
    }

    private Placement keptPlacement(Placement placement) {
        Map<String, Resources> uncovered = new HashMap<>(inUse);
        int[] ranks = placement.parts().stream()
                .mapToInt(part -> rank(part, uncovered))
                .toArray();
        Map<Resources, Deque<Placement.Part>> partsByChunk = new HashMap<>();
        IntStream.range(0, ranks.length)
                .boxed()
                .sorted(Comparator.comparingInt(i -> ranks[i]))
                .forEachOrdered(i -> partsByChunk
                        .computeIfAbsent(before.get(i), chunk -> new ArrayDeque<>())
                        .add(placement.parts().get(i)));
        return new Placement(after.stream()
                .map(chunk -> requireNonNull(partsByChunk.get(chunk)).remove())
                .toList());
    }

    private int rank(Placement.Part part, Map<String, Resources> uncovered) {
        Resources used = uncovered.getOrDefault(part.node(), Resources.NONE);
        if (part.taken().values().keySet().stream().anyMatch(name -> used.amount(name) > 0)) {
            uncovered.put(part.node(), used.plus(part.taken(), -1));
            return 0;
        }
        return state.node(part.node()).filter(Node::isInService).isPresent() ? 1 : 2;
    }

    private void requireRoomForJobs(Map<String, Resources> had, Map<String, Resources> has) {
        had.forEach((node, share) -> {
            Resources used = inUse.getOrDefault(node, Resources.NONE).filter(share::has);
            if (NodeFit.shortfall(has.getOrDefault(node, Resources.NONE), Resources.NONE, used)
                    .isPresent()) {
                throw ErrorCode.OBJECT_BUSY.because("its running jobs need what it would give up on " + node);
            }
        });
    }
}
