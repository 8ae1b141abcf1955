package org.partita.server.reservation;

import io.vertx.core.Future;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.server.reservation.command.AcceptReservationOffer;
import org.partita.server.reservation.command.AlterReservation;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.Writer;

/**
 * Collects the schedulers' offers for one reservation and commits the best. An offer is not binding, so if it has gone
 * stale by then, the schedulers are asked again.
 */
final class OfferSelector {
    private static final int MAX_ATTEMPTS = 10;
    private static final long AUTO_SCHEDULER_WAIT_SECONDS = 15;

    /**
     * The result of an attempt.
     *
     * @param objections empty if an offer was committed
     * @param isFinal whether a retry would be useless
     */
    record Outcome(List<ReservationResponse.Objection> objections, boolean isFinal) {
        static final Outcome COMMITTED = new Outcome(List.of(), false);
    }

    private final Writer writer;
    private final OfferCollector offerCollector;

    OfferSelector(Writer writer, OfferCollector offerCollector) {
        this.writer = writer;
        this.offerCollector = offerCollector;
    }

    /** Finds nodes for a reservation that is unconfirmed or degraded. */
    Future<Outcome> place(Reservation reservation) {
        return place(reservation, MAX_ATTEMPTS);
    }

    Future<ReservationResponse> alter(AuthenticatedCaller caller, String id, ReservationRequest request) {
        return alter(new AlterReservation(caller, id, request, null), MAX_ATTEMPTS);
    }

    private Future<Outcome> place(Reservation asked, int attemptsLeft) {
        Future<List<OfferCollector.PartitionAnswer>> asking = asked.hasReservedNodes()
                ? offerCollector
                        .ask(asked, asked.partition(), SchedulerQuestion.Purpose.REPAIR)
                        .map(List::of)
                : offerCollector.askAll(asked);
        return asking.compose(answers -> {
            List<OfferCollector.Offered> offers = bestOffers(answers.stream()
                    .filter(OfferCollector.Offered.class::isInstance)
                    .map(OfferCollector.Offered.class::cast)
                    .toList());
            List<OfferCollector.Objected> objections = answers.stream()
                    .filter(OfferCollector.Objected.class::isInstance)
                    .map(OfferCollector.Objected.class::cast)
                    .toList();
            if (offers.isEmpty() || shouldAwaitBetterOffer(asked, offers.get(0), objections)) {
                return Future.succeededFuture(new Outcome(
                        objections.stream()
                                .map(OfferCollector.Objected::objection)
                                .toList(),
                        objections.stream().noneMatch(OfferCollector.Objected::mayChange)));
            }
            return commitFirstValid(asked, offers.iterator())
                    .compose(outcome -> outcome.objections().isEmpty()
                                    || outcome.isFinal()
                                    || attemptsLeft == 1
                                    || !writer.view()
                                            .reservations()
                                            .find(asked.number())
                                            .equals(Optional.of(asked))
                            ? Future.succeededFuture(outcome)
                            : place(asked, attemptsLeft - 1));
        });
    }

    /**
     * A request for the earliest slot waits briefly for the automatic schedulers that are being started for it, because
     * they may offer an earlier one.
     */
    private boolean shouldAwaitBetterOffer(
            Reservation asked, OfferCollector.Offered offer, List<OfferCollector.Objected> objections) {
        ClusterState view = writer.view();
        return !asked.hasReservedNodes()
                && offer.timetable().first().start()
                        > Math.max(asked.timetable().first().start(), writer.now() + 1)
                && writer.now() < asked.createdAt() + AUTO_SCHEDULER_WAIT_SECONDS
                && view.server().automationSettings().isAutoSchedEnabled()
                && objections.stream()
                        .filter(OfferCollector.Objected::mayChange)
                        .flatMap(objected ->
                                Stream.ofNullable(objected.objection().partition()))
                        .anyMatch(partition ->
                                view.schedOf(partition).map(Sched::isAutomatic).orElse(true));
    }

    /**
     * Returns the offers with the earliest start. The smallest partition comes first, which keeps the large ones free
     * for large requests.
     */
    private List<OfferCollector.Offered> bestOffers(List<OfferCollector.Offered> offers) {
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
                        (double) node.available().amount(BuiltInResources.NCPUS))));
        // Schedulers that each offer an immediate start may have read their clocks a second apart.
        return offers.stream()
                .filter(offer -> offer.timetable().first().start() <= Math.max(start, writer.now() + 1))
                .sorted(Comparator.<OfferCollector.Offered>comparingDouble(
                                offer -> cpus.getOrDefault(offer.partition(), 0.0))
                        .thenComparing(OfferCollector.Offered::partition))
                .toList();
    }

    private Future<Outcome> commitFirstValid(Reservation asked, Iterator<OfferCollector.Offered> offers) {
        OfferCollector.Offered offer = offers.next();
        return writer.execute(new AcceptReservationOffer(asked, offer.sched(), offer.partition(), offer.timetable()))
                .compose(refusal -> {
                    if (refusal.isEmpty()) {
                        return Future.succeededFuture(Outcome.COMMITTED);
                    }
                    return offers.hasNext()
                            ? commitFirstValid(asked, offers)
                            : Future.succeededFuture(new Outcome(
                                    List.of(new ReservationResponse.Objection(
                                            offer.sched(),
                                            offer.partition(),
                                            refusal.get().text())),
                                    refusal.get() instanceof Reason.ReservationOverBudget
                                            || refusal.get() instanceof Reason.NotAdmitted));
                });
    }

    private Future<ReservationResponse> alter(AlterReservation alteration, int attemptsLeft) {
        return writer.execute(alteration).compose(result -> {
            if (result instanceof AlterReservation.Altered altered) {
                return Future.succeededFuture(ReservationResponse.of(
                        altered.reservation(), writer.view().server().name(), List.of()));
            }
            if (result instanceof AlterReservation.Denied denied) {
                return Future.succeededFuture(denial(
                        denied.reservation(),
                        new ReservationResponse.Objection(
                                null, null, denied.reason().text())));
            }
            AlterReservation.NeedsRoom need = (AlterReservation.NeedsRoom) result;
            Reservation wanted = need.wanted();
            // A running reservation keeps its nodes, so another offer would be the same.
            if (attemptsLeft == 0 || (wanted.isRunning() && need.refusal().isPresent())) {
                return Future.succeededFuture(denial(
                        wanted,
                        new ReservationResponse.Objection(
                                null, null, need.refusal().map(Reason::text).orElse("it keeps changing; try again"))));
            }
            return offerCollector
                    .ask(wanted, wanted.partition(), SchedulerQuestion.Purpose.MOVE)
                    .compose(answer -> answer instanceof OfferCollector.Offered offer
                            ? alter(
                                    new AlterReservation(
                                            alteration.caller(),
                                            alteration.id(),
                                            alteration.request(),
                                            offer.timetable()),
                                    attemptsLeft - 1)
                            : Future.succeededFuture(denial(wanted, ((OfferCollector.Objected) answer).objection())));
        });
    }

    private ReservationResponse denial(Reservation reservation, ReservationResponse.Objection objection) {
        return new ReservationResponse(
                reservation.id(writer.view().server().name()), ReservationResponse.State.DENIED, List.of(objection));
    }
}
