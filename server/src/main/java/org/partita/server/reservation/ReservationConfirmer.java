package org.partita.server.reservation;

import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.ReservationNodeFit;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Change;
import org.partita.core.timer.Timers;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.reservation.command.DenyReservation;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Confirms unconfirmed reservations and repairs degraded ones. It tries at once, and retries periodically and whenever
 * a change may have improved their chances.
 */
public final class ReservationConfirmer implements WriterObserver {
    private static final Logger LOG = LoggerFactory.getLogger(ReservationConfirmer.class);
    private static final int MAX_CONCURRENT = 64;
    private static final int TICKS_PER_RETRY = 10;

    private final Writer writer;
    private final Predicate<String> isServing;
    private final OfferSelector offerSelector;
    private final ConfirmationWaiters confirmationWaiters;
    private final Set<Long> waiting = new LinkedHashSet<>();
    private final Set<Long> inProgress = new HashSet<>();
    private List<String> serving = List.of();
    private int ticksToRetry;
    private boolean dispatching;

    /**
     * Create this after the scheduler links observe the writer, so that a scheduler receives a change before any
     * question about it.
     */
    public ReservationConfirmer(
            Writer writer, SchedulerRequests questions, Predicate<String> isServing, Timers timers, ZoneId zone) {
        this.writer = writer;
        this.isServing = isServing;
        offerSelector = new OfferSelector(writer, new OfferCollector(writer, questions, zone));
        confirmationWaiters = new ConfirmationWaiters(writer, timers);
    }

    public ConfirmationWaiters confirmationWaiters() {
        return confirmationWaiters;
    }

    /** A denial leaves the reservation as it was. */
    public Future<ReservationResponse> alter(AuthenticatedCaller caller, String id, ReservationRequest request) {
        return offerSelector.alter(caller, id, request);
    }

    /** Call this once a second. */
    public void tick() {
        List<String> nowServing =
                writer.view().scheds().map(Sched::name).filter(isServing).toList();
        if (--ticksToRetry <= 0 || !nowServing.equals(serving)) {
            ticksToRetry = TICKS_PER_RETRY;
            serving = nowServing;
            writer.view().reservations().all().stream()
                    .filter(this::needsNodes)
                    .forEach(reservation -> waiting.add(reservation.number()));
            dispatchNext();
        }
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        confirmationWaiters.onCommitted(changes);
        for (CommittedChange committedChange : changes) {
            if (committedChange.change() instanceof Change.PutReservation put
                    && put.reservation().phase() == Reservation.Phase.UNCONFIRMED) {
                waiting.add(put.number());
            } else if (!(committedChange.change() instanceof Change.OfJob)
                    && !(committedChange.change() instanceof Change.OfUsage)) {
                ticksToRetry = 0;
            }
        }
        dispatchNext();
    }

    @Override
    public void onReloaded() {
        confirmationWaiters.onReloaded();
        ticksToRetry = 0;
    }

    private boolean needsNodes(Reservation reservation) {
        return reservation.phase() == Reservation.Phase.UNCONFIRMED
                || (reservation.hasReservedNodes()
                        && ReservationNodeFit.firstDegraded(writer.view(), reservation)
                                .isPresent());
    }

    /**
     * Uses a loop and not recursion, because with no scheduler to ask, each attempt completes within the call that
     * starts it.
     */
    private void dispatchNext() {
        if (dispatching) {
            return;
        }
        dispatching = true;
        try {
            for (Optional<Long> next = nextWaiting(); next.isPresent(); next = nextWaiting()) {
                waiting.remove(next.get());
                writer.view()
                        .reservations()
                        .find(next.get())
                        .filter(this::needsNodes)
                        .ifPresent(this::attempt);
            }
        } finally {
            dispatching = false;
        }
    }

    private Optional<Long> nextWaiting() {
        return inProgress.size() >= MAX_CONCURRENT
                ? Optional.empty()
                : waiting.stream()
                        .filter(number -> !inProgress.contains(number))
                        .findFirst();
    }

    private void attempt(Reservation asked) {
        inProgress.add(asked.number());
        offerSelector
                .place(asked)
                .compose(outcome -> {
                    confirmationWaiters.recordObjections(asked, outcome.objections());
                    return outcome.isFinal() && !asked.hasReservedNodes()
                            ? writer.execute(new DenyReservation(asked))
                            : Future.succeededFuture(false);
                })
                .onFailure(failure -> LOG.warn("Cannot place reservation {}: {}", asked.queue(), failure.toString()))
                .onComplete(done -> {
                    inProgress.remove(asked.number());
                    dispatchNext();
                });
    }
}
