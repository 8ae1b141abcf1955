package org.partita.server.routing;

import io.vertx.core.Future;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.ReservationFit;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Change;
import org.partita.server.link.Alarms;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.Caller;
import org.partita.server.machine.reservation.DenyReservation;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees to every reservation that is unconfirmed or degraded: at once, when its chances may have changed, and now and then. */
public final class ReservationDesk implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(ReservationDesk.class);
    private static final int MOST_AT_ONCE = 64;
    private static final int TICKS_A_RETRY = 10;

    private final Writer writer;
    private final Predicate<String> isServing;
    private final Broker broker;
    private final Verdicts verdicts;
    private final Set<Long> inLine = new LinkedHashSet<>();
    private final Set<Long> underWay = new HashSet<>();
    private List<String> serving = List.of();
    private int ticksToRetry;
    private boolean callingNext;

    /** Make it after the schedulers' links observe the writer, so that a question follows the changes that it is about. */
    public ReservationDesk(
            Writer writer, SchedQuestions questions, Predicate<String> isServing, Alarms alarms, ZoneId zone) {
        this.writer = writer;
        this.isServing = isServing;
        broker = new Broker(writer, new Canvass(writer, questions, zone));
        verdicts = new Verdicts(writer, alarms);
    }

    public Verdicts verdicts() {
        return verdicts;
    }

    /** A denial leaves the reservation as it was. */
    public Future<ReservationVerdict> alter(Caller caller, String id, ReservationRequest request) {
        return broker.alter(caller, id, request);
    }

    /** Call it once a second. */
    public void tick() {
        List<String> nowServing =
                writer.view().scheds().map(Sched::name).filter(isServing).toList();
        if (--ticksToRetry <= 0 || !nowServing.equals(serving)) {
            ticksToRetry = TICKS_A_RETRY;
            serving = nowServing;
            writer.view().reservations().all().stream()
                    .filter(this::needsNodes)
                    .forEach(reservation -> inLine.add(reservation.number()));
            callNext();
        }
    }

    @Override
    public void committed(List<Committed> changes) {
        verdicts.committed(changes);
        for (Committed committed : changes) {
            if (committed.change() instanceof Change.PutReservation put
                    && put.reservation().phase() == Reservation.Phase.UNCONFIRMED) {
                inLine.add(put.number());
            } else if (!(committed.change() instanceof Change.OfJob)
                    && !(committed.change() instanceof Change.OfBooks)) {
                ticksToRetry = 0;
            }
        }
        callNext();
    }

    @Override
    public void reloaded() {
        verdicts.reloaded();
        ticksToRetry = 0;
    }

    private boolean needsNodes(Reservation reservation) {
        return reservation.phase() == Reservation.Phase.UNCONFIRMED
                || (reservation.holdsNodes()
                        && ReservationFit.firstDegraded(writer.view(), reservation)
                                .isPresent());
    }

    /** A loop, since with no scheduler to ask each attempt ends within the call that began it. */
    private void callNext() {
        if (callingNext) {
            return;
        }
        callingNext = true;
        try {
            for (Optional<Long> next = nextInLine(); next.isPresent(); next = nextInLine()) {
                inLine.remove(next.get());
                writer.view()
                        .reservations()
                        .find(next.get())
                        .filter(this::needsNodes)
                        .ifPresent(this::attempt);
            }
        } finally {
            callingNext = false;
        }
    }

    private Optional<Long> nextInLine() {
        return underWay.size() >= MOST_AT_ONCE
                ? Optional.empty()
                : inLine.stream().filter(number -> !underWay.contains(number)).findFirst();
    }

    private void attempt(Reservation asked) {
        underWay.add(asked.number());
        broker.place(asked)
                .compose(outcome -> {
                    verdicts.note(asked, outcome.objections());
                    return outcome.isFinal() && !asked.holdsNodes()
                            ? writer.execute(new DenyReservation(asked))
                            : Future.succeededFuture(false);
                })
                .onFailure(failure -> LOG.warn("Cannot place reservation {}: {}", asked.queue(), failure.toString()))
                .onComplete(done -> {
                    underWay.remove(asked.number());
                    callNext();
                });
    }
}
