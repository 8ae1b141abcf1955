package org.partita.server.machine.reservation;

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
import org.partita.core.job.Placement;
import org.partita.core.request.Request;
import org.partita.core.request.Select;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** Gives up some of a reservation's chunks, in its present or next occurrence. It keeps those that its jobs run on, and then the sound ones. */
final class Shrinking {
    private final ClusterState state;
    private final List<Resources> before;
    private final List<Resources> after;
    private final Map<String, Resources> inUse = new HashMap<>();

    private Shrinking(ClusterState state, Reservation reservation, Select select) {
        this.state = state;
        before = reservation.request().select().expanded();
        after = select.expanded();
        ReservationQueue.activeJobs(state, reservation)
                .forEach(job -> job.activeRun()
                        .orElseThrow()
                        .placement()
                        .parts()
                        .forEach(part -> inUse.merge(part.node(), part.taken(), Resources::plus)));
    }

    static Reservation to(ClusterState state, Reservation reservation, Resources select) {
        Resources jobWide = state.catalog()
                .filter(reservation.request().resources(), def -> !def.isHostLevel())
                .without(BuiltIn.NODES);
        Timetable timetable = reservation.timetable();
        if (!reservation.holdsNodes() && timetable.occurrences().size() > 1) {
            throw ErrorCode.BAD_STATE.because("a standing reservation can give up chunks once it is confirmed");
        }
        Request request = ReservationForm.request(state, select.orElse(jobWide));
        Shrinking shrinking = new Shrinking(state, reservation, request.select());
        shrinking.requireSubset();
        Reservation shrunk = reservation.shrunkTo(
                request,
                reservation.holdsNodes()
                        ? timetable.withFirstOn(shrinking.kept(timetable.placementOf(timetable.first())))
                        : timetable);
        shrinking.requireRoomForJobs(reservation.shares(), shrunk.shares());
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

    private Placement kept(Placement placement) {
        Map<String, Resources> uncovered = new HashMap<>(inUse);
        int[] ranks = placement.parts().stream()
                .mapToInt(part -> rank(part, uncovered))
                .toArray();
        Map<Resources, Deque<Placement.Part>> alike = new HashMap<>();
        IntStream.range(0, ranks.length)
                .boxed()
                .sorted(Comparator.comparingInt(i -> ranks[i]))
                .forEachOrdered(i -> alike.computeIfAbsent(before.get(i), chunk -> new ArrayDeque<>())
                        .add(placement.parts().get(i)));
        return new Placement(after.stream()
                .map(chunk -> requireNonNull(alike.get(chunk)).remove())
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
            if (NodeFit.shortfall(
                            has.getOrDefault(node, Resources.NONE),
                            Resources.NONE,
                            inUse.getOrDefault(node, Resources.NONE).only(share::has))
                    .isPresent()) {
                throw ErrorCode.OBJECT_BUSY.because("its running jobs need what it would give up on " + node);
            }
        });
    }
}
