package org.partita.server.routing;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationIds;
import org.partita.core.state.Change;
import org.partita.server.link.Alarms;
import org.partita.server.machine.Action;
import org.partita.server.machine.reservation.ReservationLookup;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/** Why reservations are unconfirmed, degraded or denied, and who waits to hear. None of it is stored. */
public final class Verdicts implements Observer {
    private static final int MOST_DENIALS_KEPT = 1000;

    private final Writer writer;
    private final Alarms alarms;
    private final Map<Long, List<ReservationVerdict.Objection>> objections = new HashMap<>();
    private final NavigableMap<Long, ReservationVerdict> denials = new TreeMap<>();
    private final Map<Long, Set<Promise<Void>>> waiters = new HashMap<>();

    Verdicts(Writer writer, Alarms alarms) {
        this.writer = writer;
        this.alarms = alarms;
    }

    /** What the schedulers last said against confirming or repairing it. */
    public List<ReservationVerdict.Objection> objectionsTo(Reservation reservation) {
        return objections.getOrDefault(reservation.number(), List.of());
    }

    /** One of the latest denials. */
    public Optional<ReservationVerdict> denial(String id) {
        return Optional.ofNullable(denials.get(ReservationIds.number(id).orElse(-1)));
    }

    /** Answers once a reservation is confirmed or denied, or else when the patience is at an end. */
    public Future<ReservationVerdict> await(String id, Duration patience) {
        ReservationVerdict present = present(id);
        if (present.state() != ReservationVerdict.State.UNCONFIRMED || patience.isZero()) {
            return Future.succeededFuture(present);
        }
        long number = ReservationIds.number(id).orElseThrow();
        Promise<Void> waiter = Promise.promise();
        waiters.computeIfAbsent(number, absent -> new HashSet<>()).add(waiter);
        Alarms.Alarm alarm = alarms.set(patience, waiter::tryComplete);
        return waiter.future().map(woken -> {
            alarm.cancel();
            waiters.computeIfPresent(number, (same, all) -> all.remove(waiter) && all.isEmpty() ? null : all);
            return present(id);
        });
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : changes) {
            if (change.change() instanceof Change.PutReservation put
                    && change.entry().action() == Action.DENIED) {
                denials.put(
                        put.number(),
                        new ReservationVerdict(
                                put.reservation().id(writer.view().server().name()),
                                ReservationVerdict.State.DENIED,
                                objectionsTo(put.reservation())));
                if (denials.size() > MOST_DENIALS_KEPT) {
                    denials.pollFirstEntry();
                }
            }
            if (change.change() instanceof Change.PutReservation put
                    && put.reservation().phase() != Reservation.Phase.UNCONFIRMED) {
                objections.remove(put.number());
                wake(put.number());
            }
        }
    }

    @Override
    public void reloaded() {
        objections.clear();
        List.copyOf(waiters.keySet()).forEach(this::wake);
    }

    void note(Reservation asked, List<ReservationVerdict.Objection> said) {
        if (writer.view()
                .reservations()
                .find(asked.number())
                .filter(present -> present.phase() == asked.phase())
                .isPresent()) {
            objections.put(asked.number(), said);
        }
    }

    private ReservationVerdict present(String id) {
        return denial(id).orElseGet(() -> {
            Reservation reservation = ReservationLookup.require(writer.view(), id);
            if (reservation.phase() == Reservation.Phase.ENDING) {
                throw ErrorCode.UNKNOWN_RESERVATION.because("it has ended");
            }
            return ReservationVerdict.on(
                    reservation,
                    writer.view().server().name(),
                    reservation.holdsNodes() ? List.of() : objectionsTo(reservation));
        });
    }

    private void wake(long number) {
        List.copyOf(waiters.getOrDefault(number, Set.of())).forEach(Promise::tryComplete);
    }
}
