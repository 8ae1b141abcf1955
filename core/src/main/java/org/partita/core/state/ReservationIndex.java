package org.partita.core.state;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.value.Resources;

/** The reservations of a cluster, indexed by number, queue and host. Only {@link ClusterState} changes it. */
public final class ReservationIndex {
    private final NavigableMap<Long, Reservation> byNumber = new TreeMap<>();
    private final NavigableMap<Long, Reservation> maintenance = new TreeMap<>();
    private final NavigableMap<Long, Reservation> running = new TreeMap<>();
    private final Map<String, Reservation> byQueue = new HashMap<>();
    private final Map<String, Map<String, Resources>> reservedByQueueAndNode = new HashMap<>();
    private final Map<String, Map<Long, OnHost>> byHost = new HashMap<>();

    /**
     * The part of a reservation that is on one host.
     *
     * @param parts its chunks there, by the index of their placement
     */
    public record OnHost(Reservation reservation, Map<Integer, List<Placement.Part>> parts) {
        public List<Placement.Part> partsOf(Occurrence occurrence) {
            return parts.getOrDefault(occurrence.placement(), List.of());
        }
    }

    /** All reservations, in the order in which they were requested. */
    public Collection<Reservation> all() {
        return Collections.unmodifiableCollection(byNumber.values());
    }

    /** Maintenance reservations are indexed separately, since every other reservation is checked against them. */
    public Collection<Reservation> maintenance() {
        return Collections.unmodifiableCollection(maintenance.values());
    }

    public Collection<Reservation> running() {
        return Collections.unmodifiableCollection(running.values());
    }

    public Optional<Reservation> find(long number) {
        return Optional.ofNullable(byNumber.get(number));
    }

    public Optional<Reservation> ofQueue(String queue) {
        return Optional.ofNullable(byQueue.get(queue));
    }

    /** The reservation of a queue, while it is running. */
    public Optional<Reservation> runningIn(String queue) {
        return ofQueue(queue).filter(Reservation::isRunning);
    }

    /** When a queue's running reservation ends its jobs, whatever their walltimes; Long.MAX_VALUE if there is none. */
    public long endTimeOfQueue(String queue) {
        return runningIn(queue)
                .map(reservation -> reservation.timetable().first().end())
                .orElse(Long.MAX_VALUE);
    }

    /**
     * What is reserved now on a node for the jobs of a queue. It is empty unless the node is part of their reservation.
     */
    public Optional<Resources> reservedOnNode(String queue, String node) {
        return Optional.ofNullable(
                reservedByQueueAndNode.getOrDefault(queue, Map.of()).get(node));
    }

    /** The reservations that have a part of a host, now or later. */
    public Collection<OnHost> onHost(String host) {
        return Collections.unmodifiableCollection(
                byHost.getOrDefault(host, Map.of()).values());
    }

    /** The reservations that have a part of a node, now or later. */
    public Stream<Reservation> onNode(Node node) {
        return onHost(node.host()).stream()
                .filter(held -> held.parts().values().stream()
                        .flatMap(List::stream)
                        .anyMatch(part -> part.node().equals(node.name())))
                .map(OnHost::reservation);
    }

    /** Whether any part of a node is reserved during an interval. */
    public boolean isReservedDuring(Node node, long from, long until) {
        return onHost(node.host()).stream()
                .flatMap(held -> held.reservation().timetable().between(from, until).stream()
                        .flatMap(occurrence -> held.partsOf(occurrence).stream()))
                .anyMatch(part -> part.node().equals(node.name()));
    }

    public Stream<Reservation> runningOn(Node node) {
        return onHost(node.host()).stream()
                .map(OnHost::reservation)
                .filter(reservation ->
                        reservedOnNode(reservation.queue(), node.name()).isPresent());
    }

    void replace(long number, @Nullable Reservation reservation) {
        Reservation before = reservation == null ? byNumber.remove(number) : byNumber.put(number, reservation);
        if (before != null) {
            maintenance.remove(number);
            running.remove(number);
            byQueue.remove(before.queue());
            reservedByQueueAndNode.remove(before.queue());
            before.timetable()
                    .parts()
                    .forEach(part -> byHost.computeIfPresent(
                            part.host(), (host, held) -> held.remove(number) != null && held.isEmpty() ? null : held));
        }
        if (reservation != null) {
            byQueue.put(reservation.queue(), reservation);
            reservedByQueueAndNode.put(reservation.queue(), reservation.reservedByNode());
            if (reservation.isMaintenance()) {
                maintenance.put(number, reservation);
            }
            if (reservation.isRunning()) {
                running.put(number, reservation);
            }
            if (reservation.hasReservedNodes()) {
                indexHosts(reservation);
            }
        }
    }

    private void indexHosts(Reservation reservation) {
        List<Placement> placements = reservation.timetable().placements();
        for (int i = 0; i < placements.size(); i++) {
            for (Placement.Part part : placements.get(i).parts()) {
                byHost.computeIfAbsent(part.host(), host -> new TreeMap<>())
                        .computeIfAbsent(reservation.number(), number -> new OnHost(reservation, new HashMap<>()))
                        .parts()
                        .computeIfAbsent(i, number -> new ArrayList<>())
                        .add(part);
            }
        }
    }
}
