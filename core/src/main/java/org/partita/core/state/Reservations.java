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

/** The reservations of a cluster, and which of them are on each host. Only {@link ClusterState} changes it. */
public final class Reservations {
    private final NavigableMap<Long, Reservation> byNumber = new TreeMap<>();
    private final NavigableMap<Long, Reservation> maintenance = new TreeMap<>();
    private final NavigableMap<Long, Reservation> running = new TreeMap<>();
    private final Map<String, Reservation> byQueue = new HashMap<>();
    private final Map<String, Map<String, Resources>> sharesByQueue = new HashMap<>();
    private final Map<String, Map<Long, OnHost>> byHost = new HashMap<>();

    /**
     * A reservation as one host has it.
     *
     * @param parts its chunks there, by the number of their placement
     */
    public record OnHost(Reservation reservation, Map<Integer, List<Placement.Part>> parts) {
        public List<Placement.Part> partsOf(Occurrence occurrence) {
            return parts.getOrDefault(occurrence.placement(), List.of());
        }
    }

    /** In the order in which they were asked for. */
    public Collection<Reservation> all() {
        return Collections.unmodifiableCollection(byNumber.values());
    }

    /** Kept apart, since every other reservation is checked against them. */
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

    /** When the jobs of a queue are ended, whatever their walltimes; Long.MAX_VALUE if never. */
    public long endFor(String queue) {
        return runningIn(queue)
                .map(reservation -> reservation.timetable().first().end())
                .orElse(Long.MAX_VALUE);
    }

    /** What the jobs of a queue have reserved for them on a node now. Nothing, unless that node is part of their reservation. */
    public Optional<Resources> share(String queue, String node) {
        return Optional.ofNullable(sharesByQueue.getOrDefault(queue, Map.of()).get(node));
    }

    /** Those that hold a part of a host, now or later. */
    public Collection<OnHost> on(String host) {
        return Collections.unmodifiableCollection(
                byHost.getOrDefault(host, Map.of()).values());
    }

    /** Those that hold a part of a node, now or later. */
    public Stream<Reservation> holding(Node node) {
        return on(node.host()).stream()
                .filter(held -> held.parts().values().stream()
                        .flatMap(List::stream)
                        .anyMatch(part -> part.node().equals(node.name())))
                .map(OnHost::reservation);
    }

    /** Whether any holds a part of a node during a stretch of time. */
    public boolean holdsDuring(Node node, long from, long until) {
        return on(node.host()).stream()
                .flatMap(held -> held.reservation().timetable().between(from, until).stream()
                        .flatMap(occurrence -> held.partsOf(occurrence).stream()))
                .anyMatch(part -> part.node().equals(node.name()));
    }

    public Stream<Reservation> runningOn(Node node) {
        return on(node.host()).stream()
                .map(OnHost::reservation)
                .filter(reservation -> share(reservation.queue(), node.name()).isPresent());
    }

    void replace(long number, @Nullable Reservation reservation) {
        Reservation before = reservation == null ? byNumber.remove(number) : byNumber.put(number, reservation);
        if (before != null) {
            maintenance.remove(number);
            running.remove(number);
            byQueue.remove(before.queue());
            sharesByQueue.remove(before.queue());
            before.timetable()
                    .parts()
                    .forEach(part -> byHost.computeIfPresent(
                            part.host(),
                            (host, there) -> there.remove(number) != null && there.isEmpty() ? null : there));
        }
        if (reservation != null) {
            byQueue.put(reservation.queue(), reservation);
            sharesByQueue.put(reservation.queue(), reservation.shares());
            if (reservation.isMaintenance()) {
                maintenance.put(number, reservation);
            }
            if (reservation.isRunning()) {
                running.put(number, reservation);
            }
            if (reservation.holdsNodes()) {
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
