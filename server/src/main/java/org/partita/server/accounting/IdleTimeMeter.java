package org.partita.server.accounting;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.accounting.command.IdleClaim;
import org.partita.server.accounting.command.RecordIdleTime;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;

/**
 * Measures, second by second, the CPUs that top jobs and reservations keep idle on each node, and records the result
 * once a minute. It recomputes only the nodes that a commit or a new plan has affected.
 */
public final class IdleTimeMeter implements WriterObserver {
    private static final long RECORD_INTERVAL_SECONDS = 60;

    private record OpenClaims(List<IdleClaim> claims, long since) {}

    private final Writer writer;
    private final Supplier<List<FromSched.TopJob>> topJobs;
    private final Set<String> dirtyNodes = new LinkedHashSet<>();
    private final Map<String, OpenClaims> open = new LinkedHashMap<>();
    private final List<IdleClaim.Interval> closed = new ArrayList<>();
    private List<FromSched.TopJob> planned = List.of();
    private Map<String, List<NodeIdleClaims.Booking>> bookings = Map.of();
    private long lastTick;
    private long nextRecordAt;

    public IdleTimeMeter(Writer writer, Supplier<List<FromSched.TopJob>> topJobs) {
        this.writer = writer;
        this.topJobs = topJobs;
        lastTick = writer.now();
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        boolean anyClaimed =
                !bookings.isEmpty() || !writer.view().reservations().all().isEmpty();
        for (CommittedChange change : changes) {
            if (change.change() instanceof Change.OfReservation of) {
                dirtyNodes.addAll(open.keySet());
                writer.view().reservations().find(of.number()).ifPresent(this::markDirty);
            } else if (anyClaimed) {
                change.nodeName().ifPresent(dirtyNodes::add);
                change.nodesOfRun().forEach(dirtyNodes::add);
            }
        }
    }

    /** What was measured since the last record falls into the gap between two leases, and is dropped. */
    @Override
    public void onReloaded() {
        open.clear();
        closed.clear();
        dirtyNodes.addAll(bookings.keySet());
        writer.view().reservations().all().forEach(this::markDirty);
        lastTick = writer.now();
        nextRecordAt = lastTick;
    }

    /**
     * Call this once a second, before any other time-driven change. What it finds is counted from the previous call.
     */
    public void tick() {
        updateBookings();
        dirtyNodes.forEach(this::recomputeClaims);
        dirtyNodes.clear();
        // A clock that was set back must not count any second twice.
        lastTick = Math.max(lastTick, writer.now());
        if (lastTick >= nextRecordAt) {
            record();
            nextRecordAt = lastTick - lastTick % RECORD_INTERVAL_SECONDS + RECORD_INTERVAL_SECONDS;
        }
    }

    private void markDirty(Reservation reservation) {
        dirtyNodes.addAll(reservation.reservedByNode().keySet());
    }

    private void updateBookings() {
        List<FromSched.TopJob> latest = topJobs.get();
        if (latest.equals(planned)) {
            return;
        }
        planned = latest;
        dirtyNodes.addAll(bookings.keySet());
        bookings = latest.stream()
                .flatMap(top -> Placement.byNode(top.placement().parts()).stream()
                        .map(parts -> new NodeIdleClaims.Booking(
                                top.job(), Objects.requireNonNullElse(top.startsAt(), Long.MAX_VALUE), parts)))
                .sorted(Comparator.comparingLong(NodeIdleClaims.Booking::startsAt)
                        .thenComparingLong(NodeIdleClaims.Booking::job))
                .collect(Collectors.groupingBy(booking -> booking.parts().get(0).node()));
        dirtyNodes.addAll(bookings.keySet());
    }

    private void recomputeClaims(String name) {
        ClusterState view = writer.view();
        List<IdleClaim> claims = view.node(name)
                .map(node -> NodeIdleClaims.of(view, node, bookings.getOrDefault(name, List.of())))
                .orElse(List.of());
        OpenClaims before = open.get(name);
        if (before != null && before.claims().equals(claims)) {
            return;
        }
        if (before != null) {
            open.remove(name);
            close(before);
        }
        if (!claims.isEmpty()) {
            open.put(name, new OpenClaims(claims, lastTick));
        }
    }

    private void close(OpenClaims claimed) {
        if (lastTick > claimed.since()) {
            claimed.claims().forEach(claim -> closed.add(new IdleClaim.Interval(claim, claimed.since(), lastTick)));
        }
    }

    private void record() {
        open.values().forEach(this::close);
        open.replaceAll((name, claimed) -> new OpenClaims(claimed.claims(), lastTick));
        List<IdleClaim.Interval> all = List.copyOf(closed);
        closed.clear();
        for (int from = 0; from < all.size(); from += RecordIdleTime.MAX_INTERVALS) {
            writer.execute(
                    new RecordIdleTime(all.subList(from, Math.min(all.size(), from + RecordIdleTime.MAX_INTERVALS))));
        }
        Change served = new Change.PutServerUptime(writer.activeSince(), lastTick);
        writer.execute(transaction -> {
            transaction.change(served, ChangeAction.CHARGED, Actor.SERVER);
            return true;
        });
    }
}
