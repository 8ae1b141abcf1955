package org.partita.server.meter;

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
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.node.Hold;
import org.partita.server.machine.node.RecordHolds;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/**
 * Follows what is held on each node, second by second, and has it recorded once a minute. It looks again only at the
 * nodes that a commit or a new plan has touched.
 */
public final class HoldMeter implements Observer {
    private static final long RECORD_SECONDS = 60;

    private record Open(List<Hold> holds, long since) {}

    private final Writer writer;
    private final Supplier<List<FromSched.TopJob>> topJobs;
    private final Set<String> touched = new LinkedHashSet<>();
    private final Map<String, Open> open = new LinkedHashMap<>();
    private final List<Hold.Lasted> over = new ArrayList<>();
    private List<FromSched.TopJob> planned = List.of();
    private Map<String, List<NodeHolds.Booking>> bookings = Map.of();
    private long lastTick;
    private long recordAt;

    public HoldMeter(Writer writer, Supplier<List<FromSched.TopJob>> topJobs) {
        this.writer = writer;
        this.topJobs = topJobs;
        lastTick = writer.now();
    }

    @Override
    public void committed(List<Committed> changes) {
        boolean anyHeld =
                !bookings.isEmpty() || !writer.view().reservations().all().isEmpty();
        for (Committed change : changes) {
            if (change.change() instanceof Change.OfReservation of) {
                touched.addAll(open.keySet());
                writer.view().reservations().find(of.number()).ifPresent(this::touch);
            } else if (anyHeld) {
                change.nodeName().ifPresent(touched::add);
                change.nodesOfRun().forEach(touched::add);
            }
        }
    }

    /** What was measured since the last record falls into the gap between two terms, and is dropped. */
    @Override
    public void reloaded() {
        open.clear();
        over.clear();
        touched.addAll(bookings.keySet());
        writer.view().reservations().all().forEach(this::touch);
        lastTick = writer.now();
        recordAt = lastTick;
    }

    /** Call it once a second, before anything else that the time brings. What it finds counts from the last call on. */
    public void tick() {
        followPlans();
        touched.forEach(this::review);
        touched.clear();
        // A clock that was set back must not count any second twice.
        lastTick = Math.max(lastTick, writer.now());
        if (lastTick >= recordAt) {
            record();
            recordAt = lastTick - lastTick % RECORD_SECONDS + RECORD_SECONDS;
        }
    }

    private void touch(Reservation reservation) {
        touched.addAll(reservation.shares().keySet());
    }

    private void followPlans() {
        List<FromSched.TopJob> latest = topJobs.get();
        if (latest.equals(planned)) {
            return;
        }
        planned = latest;
        touched.addAll(bookings.keySet());
        bookings = latest.stream()
                .flatMap(top -> Placement.byNode(top.placement().parts()).stream()
                        .map(parts -> new NodeHolds.Booking(
                                top.job(), Objects.requireNonNullElse(top.startsAt(), Long.MAX_VALUE), parts)))
                .sorted(Comparator.comparingLong(NodeHolds.Booking::startsAt).thenComparingLong(NodeHolds.Booking::job))
                .collect(Collectors.groupingBy(booking -> booking.parts().get(0).node()));
        touched.addAll(bookings.keySet());
    }

    private void review(String name) {
        ClusterState view = writer.view();
        List<Hold> holds = view.node(name)
                .map(node -> NodeHolds.of(view, node, bookings.getOrDefault(name, List.of())))
                .orElse(List.of());
        Open before = open.get(name);
        if (before != null && before.holds().equals(holds)) {
            return;
        }
        if (before != null) {
            open.remove(name);
            close(before);
        }
        if (!holds.isEmpty()) {
            open.put(name, new Open(holds, lastTick));
        }
    }

    private void close(Open held) {
        if (lastTick > held.since()) {
            held.holds().forEach(hold -> over.add(new Hold.Lasted(hold, held.since(), lastTick)));
        }
    }

    private void record() {
        open.values().forEach(this::close);
        open.replaceAll((name, held) -> new Open(held.holds(), lastTick));
        List<Hold.Lasted> all = List.copyOf(over);
        over.clear();
        for (int from = 0; from < all.size(); from += RecordHolds.MOST_HOLDS) {
            writer.execute(new RecordHolds(all.subList(from, Math.min(all.size(), from + RecordHolds.MOST_HOLDS))));
        }
        Change served = new Change.PutTerm(writer.activeSince(), lastTick);
        writer.execute(step -> {
            step.change(served, Action.CHARGED, Entry.SERVER);
            return true;
        });
    }
}
