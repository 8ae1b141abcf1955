package org.partita.server.reservation;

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
import org.partita.core.api.ReservationResponse;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationIds;
import org.partita.core.state.Change;
import org.partita.core.timer.Timers;
import org.partita.server.reservation.command.ReservationLookup;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.WriterObserver;

/**
 * Keeps the requests that wait for a reservation's confirmation, and the reasons why reservations are unconfirmed,
 * degraded or denied. None of this is stored.
 */
public final class ConfirmationWaiters implements WriterObserver {
    private static final int MAX_DENIALS_KEPT = 1000;

    private final ReadView readView;
    private final Timers timers;
    private final Map<Long, List<ReservationResponse.Objection>> objections = new HashMap<>();
    private final NavigableMap<Long, ReservationResponse> denials = new TreeMap<>();
    private final Map<Long, Set<Promise<Void>>> waiters = new HashMap<>();

    ConfirmationWaiters(ReadView readView, Timers timers) {
        this.readView = readView;
        this.timers = timers;
    }

    /** Returns the schedulers' latest objections to confirming or repairing the reservation. */
    public List<ReservationResponse.Objection> objectionsTo(Reservation reservation) {
        return objections.getOrDefault(reservation.number(), List.of());
    }

    /** Returns the reservation's denial, if it is among the recent ones that are kept. */
    public Optional<ReservationResponse> recentDenial(String id) {
        return Optional.ofNullable(denials.get(ReservationIds.parse(id).orElse(-1)));
    }

    /** Completes when the reservation is confirmed or denied, or else at the timeout. */
    public Future<ReservationResponse> await(String id, Duration timeout) {
        ReservationResponse present = currentStatus(id);
        if (present.state() != ReservationResponse.State.UNCONFIRMED || timeout.isZero()) {
            return Future.succeededFuture(present);
        }
        long number = ReservationIds.parse(id).orElseThrow();
        Promise<Void> waiter = Promise.promise();
        waiters.computeIfAbsent(number, absent -> new HashSet<>()).add(waiter);
        Timers.TimerHandle timerHandle = timers.schedule(timeout, waiter::tryComplete);
        return waiter.future().map(woken -> {
            timerHandle.cancel();
            waiters.computeIfPresent(number, (same, all) -> all.remove(waiter) && all.isEmpty() ? null : all);
            return currentStatus(id);
        });
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange change : changes) {
            if (change.change() instanceof Change.PutReservation put
                    && change.entry().action() == ChangeAction.DENIED) {
                denials.put(
                        put.number(),
                        new ReservationResponse(
                                put.reservation().id(readView.view().server().name()),
                                ReservationResponse.State.DENIED,
                                objectionsTo(put.reservation())));
                if (denials.size() > MAX_DENIALS_KEPT) {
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
    public void onReloaded() {
        objections.clear();
        List.copyOf(waiters.keySet()).forEach(this::wake);
    }

    void recordObjections(Reservation asked, List<ReservationResponse.Objection> said) {
        if (readView.view()
                .reservations()
                .find(asked.number())
                .filter(present -> present.phase() == asked.phase())
                .isPresent()) {
            objections.put(asked.number(), said);
        }
    }

    private ReservationResponse currentStatus(String id) {
        return recentDenial(id).orElseGet(() -> {
            Reservation reservation = ReservationLookup.require(readView.view(), id);
            if (reservation.phase() == Reservation.Phase.ENDING) {
                throw ErrorCode.UNKNOWN_RESERVATION.because("it has ended");
            }
            return ReservationResponse.of(
                    reservation,
                    readView.view().server().name(),
                    reservation.hasReservedNodes() ? List.of() : objectionsTo(reservation));
        });
    }

    private void wake(long number) {
        List.copyOf(waiters.getOrDefault(number, Set.of())).forEach(Promise::tryComplete);
    }
}
