package org.partita.server.routing;

import io.vertx.core.Future;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.Question;
import org.partita.server.machine.Caller;
import org.partita.server.machine.reservation.AlterReservation;
import org.partita.server.machine.reservation.TakeOffer;
import org.partita.server.writer.Writer;

/** Gets offers for one reservation and commits one. An offer binds nobody, so one that has gone stale is asked for again. */
final class Broker {
    private static final int MOST_ROUNDS = 10;
    private static final long SECONDS_FOR_DEPUTIES = 15;

    /**
     * How an attempt ended.
     *
     * @param objections none if an offer was committed
     * @param isFinal whether asking again would be no use
     */
    record Outcome(List<ReservationVerdict.Objection> objections, boolean isFinal) {
        static final Outcome SETTLED = new Outcome(List.of(), false);
    }

    private final Writer writer;
    private final Canvass canvass;

    Broker(Writer writer, Canvass canvass) {
        this.writer = writer;
        this.canvass = canvass;
    }

    /** For one that is unconfirmed or degraded. */
    Future<Outcome> place(Reservation reservation) {
        return place(reservation, MOST_ROUNDS);
    }

    Future<ReservationVerdict> alter(Caller caller, String id, ReservationRequest request) {
        return alter(new AlterReservation(caller, id, request, null), MOST_ROUNDS);
    }

    private Future<Outcome> place(Reservation asked, int rounds) {
        Future<List<Canvass.Finding>> asking = asked.holdsNodes()
                ? canvass.ask(asked, asked.partition(), Question.Purpose.REPAIR).map(List::of)
                : canvass.askAll(asked);
        return asking.compose(findings -> {
            List<Canvass.Offered> offers = best(findings.stream()
                    .filter(Canvass.Offered.class::isInstance)
                    .map(Canvass.Offered.class::cast)
                    .toList());
            List<Canvass.Objected> objections = findings.stream()
                    .filter(Canvass.Objected.class::isInstance)
                    .map(Canvass.Objected.class::cast)
                    .toList();
            if (offers.isEmpty() || mayBeBeaten(asked, offers.get(0), objections)) {
                return Future.succeededFuture(new Outcome(
                        objections.stream().map(Canvass.Objected::objection).toList(),
                        objections.stream().noneMatch(Canvass.Objected::mayChange)));
            }
            return takeFirst(asked, offers.iterator())
                    .compose(outcome -> outcome.objections().isEmpty()
                                    || outcome.isFinal()
                                    || rounds == 1
                                    || !writer.view()
                                            .reservations()
                                            .find(asked.number())
                                            .equals(Optional.of(asked))
                            ? Future.succeededFuture(outcome)
                            : place(asked, rounds - 1));
        });
    }

    /** A request for the earliest slot waits a little for the schedulers that are starting on its account. */
    private boolean mayBeBeaten(Reservation asked, Canvass.Offered offer, List<Canvass.Objected> objections) {
        ClusterState view = writer.view();
        return !asked.holdsNodes()
                && offer.timetable().first().start()
                        > Math.max(asked.timetable().first().start(), writer.now() + 1)
                && writer.now() < asked.createdAt() + SECONDS_FOR_DEPUTIES
                && view.server().automation().startsSchedulers()
                && objections.stream()
                        .filter(Canvass.Objected::mayChange)
                        .flatMap(objected ->
                                Stream.ofNullable(objected.objection().partition()))
                        .anyMatch(partition ->
                                view.schedOf(partition).map(Sched::isDeputy).orElse(true));
    }

    /** Those that start first, the smallest partition's first, which keeps the large ones for large requests. */
    private List<Canvass.Offered> best(List<Canvass.Offered> offers) {
        if (offers.size() < 2) {
            return offers;
        }
        long start = offers.stream()
                .mapToLong(offer -> offer.timetable().first().start())
                .min()
                .orElseThrow();
        Map<String, Double> cpus = writer.view()
                .nodes()
                .collect(Collectors.groupingBy(Node::partition, Collectors.summingDouble(node ->
                        (double) node.available().amount(BuiltIn.NCPUS))));
        // Schedulers that each say "at once" may have read their clocks a second apart.
        return offers.stream()
                .filter(offer -> offer.timetable().first().start() <= Math.max(start, writer.now() + 1))
                .sorted(Comparator.<Canvass.Offered>comparingDouble(offer -> cpus.getOrDefault(offer.partition(), 0.0))
                        .thenComparing(Canvass.Offered::partition))
                .toList();
    }

    private Future<Outcome> takeFirst(Reservation asked, Iterator<Canvass.Offered> offers) {
        Canvass.Offered offer = offers.next();
        return writer.execute(new TakeOffer(asked, offer.sched(), offer.partition(), offer.timetable()))
                .compose(refusal -> {
                    if (refusal.isEmpty()) {
                        return Future.succeededFuture(Outcome.SETTLED);
                    }
                    return offers.hasNext()
                            ? takeFirst(asked, offers)
                            : Future.succeededFuture(new Outcome(
                                    List.of(new ReservationVerdict.Objection(
                                            offer.sched(),
                                            offer.partition(),
                                            refusal.get().text())),
                                    refusal.get() instanceof Reason.ReservationOverBudget
                                            || refusal.get() instanceof Reason.NotAdmitted));
                });
    }

    private Future<ReservationVerdict> alter(AlterReservation alteration, int rounds) {
        return writer.execute(alteration).compose(result -> {
            if (result instanceof AlterReservation.Altered altered) {
                return Future.succeededFuture(ReservationVerdict.on(
                        altered.reservation(), writer.view().server().name(), List.of()));
            }
            if (result instanceof AlterReservation.Denied denied) {
                return Future.succeededFuture(denial(
                        denied.reservation(),
                        new ReservationVerdict.Objection(
                                null, null, denied.reason().text())));
            }
            AlterReservation.NeedsRoom need = (AlterReservation.NeedsRoom) result;
            Reservation wanted = need.wanted();
            // A running reservation keeps its nodes, so another offer would be the same.
            if (rounds == 0 || (wanted.isRunning() && need.refusal().isPresent())) {
                return Future.succeededFuture(denial(
                        wanted,
                        new ReservationVerdict.Objection(
                                null, null, need.refusal().map(Reason::text).orElse("it keeps changing; try again"))));
            }
            return canvass.ask(wanted, wanted.partition(), Question.Purpose.MOVE)
                    .compose(finding -> finding instanceof Canvass.Offered offer
                            ? alter(
                                    new AlterReservation(
                                            alteration.caller(),
                                            alteration.id(),
                                            alteration.request(),
                                            offer.timetable()),
                                    rounds - 1)
                            : Future.succeededFuture(denial(wanted, ((Canvass.Objected) finding).objection())));
        });
    }

    private ReservationVerdict denial(Reservation reservation, ReservationVerdict.Objection objection) {
        return new ReservationVerdict(
                reservation.id(writer.view().server().name()), ReservationVerdict.State.DENIED, List.of(objection));
    }
}
