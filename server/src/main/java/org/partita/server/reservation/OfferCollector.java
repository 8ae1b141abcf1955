package org.partita.server.reservation;

import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ReservationResponse;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.fit.ReservationNodeFit;
import org.partita.core.job.JobIds;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.link.SchedulerResponse;
import org.partita.server.reservation.command.AcceptReservationOffer;
import org.partita.server.reservation.command.ReservationAdmission;
import org.partita.server.state.writer.ReadView;

/** Asks the schedulers in parallel whether a reservation fits in their partitions. */
final class OfferCollector {
    /** The longest that a slow scheduler can delay the answer. */
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    /** One partition's answer: an offer or an objection. */
    sealed interface PartitionAnswer {}

    record Offered(String sched, String partition, ReservationTimetable timetable) implements PartitionAnswer {}

    /**
     * An objection in place of an offer.
     *
     * @param mayChange true if no scheduler has judged the request, and the reservation might still fit in the
     *     partition
     */
    record Objected(ReservationResponse.Objection objection, boolean mayChange) implements PartitionAnswer {}

    private final ReadView readView;
    private final SchedulerRequests questions;
    private final DateTimeFormatter dates;

    OfferCollector(ReadView readView, SchedulerRequests questions, ZoneId zone) {
        this.readView = readView;
        this.questions = questions;
        dates = DateTimeFormatter.ofPattern("EEE MMM d HH:mm yyyy", Locale.ROOT).withZone(zone);
    }

    /** Asks every partition that a new reservation may go to. */
    Future<List<PartitionAnswer>> askAll(Reservation wanted) {
        ClusterState view = readView.view();
        ReservationSpec.Origin origin = wanted.spec().origin();
        if (origin != null) {
            return AcceptReservationOffer.waitingJobOf(view, wanted)
                    .map(job -> askNew(wanted, view.queueOf(job).partition()).map(List::of))
                    .orElseGet(() -> Future.succeededFuture(List.of(serverObjection(
                            "job " + JobIds.format(origin.job(), view.server().name()) + " is no longer waiting"))));
        }
        Optional<String> named = wanted.spec().settings().find(ReservationAttributes.SCHED);
        List<Future<PartitionAnswer>> answers = view.partitions()
                .filter(partition -> named.isPresent()
                        ? named.equals(view.schedOf(partition).map(Sched::name))
                        : view.hasNodes(partition) || view.schedOf(partition).isPresent())
                .map(partition -> askNew(wanted, partition))
                .toList();
        return answers.isEmpty()
                ? Future.succeededFuture(
                        List.of(serverObjection("scheduler " + named.orElseThrow() + " serves no partition")))
                : Future.all(answers)
                        .map(all -> answers.stream().map(Future::result).toList());
    }

    Future<PartitionAnswer> ask(Reservation wanted, String partition, SchedulerQuestion.Purpose purpose) {
        Sched sched = readView.view().schedOf(partition).orElse(null);
        if (sched == null || !sched.isScheduling()) {
            return Future.succeededFuture(unanswered(
                    wanted,
                    sched == null ? null : sched.name(),
                    partition,
                    sched == null ? new Reason.NoScheduler(partition).text() : "its scheduling is turned off"));
        }
        return questions
                .ask(sched.name(), new SchedulerQuestion.Reserve(wanted, partition, purpose), TIMEOUT)
                .map(schedulerResponse -> schedulerResponse
                        .replyAs(SchedulerReply.Offer.class)
                        .<PartitionAnswer>map(offer -> new Offered(sched.name(), partition, offer.timetable()))
                        .or(() -> schedulerResponse
                                .replyAs(SchedulerReply.NoRoom.class)
                                .map(none -> objected(sched.name(), partition, textOf(none))))
                        .orElseGet(() -> unanswered(
                                wanted,
                                sched.name(),
                                partition,
                                schedulerResponse instanceof SchedulerResponse.NoReply noReply
                                        ? "it " + noReply.text()
                                        : schedulerResponse
                                                .failureMessage(sched.name())
                                                .orElseThrow())));
    }

    private Future<PartitionAnswer> askNew(Reservation wanted, String partition) {
        ClusterState view = readView.view();
        Optional<Sched> sched = view.schedOf(partition);
        ReservationAdmission.Result admission = sched.flatMap(
                        serving -> ReservationCheck.checkSchedulerRules(view, serving, wanted)
                                .or(() -> view.hasNodes(partition)
                                        ? Optional.empty()
                                        : Optional.of(new Reason.NoNodes(partition))))
                .<ReservationAdmission.Result>map(ReservationAdmission.Refused::new)
                .orElseGet(() -> new ReservationAdmission(view, partition, readView.now())
                        .check(wanted, wanted.spec().byOperator()));
        return admission instanceof ReservationAdmission.Refused refused
                ? Future.succeededFuture(objected(
                        sched.map(Sched::name).orElse(null),
                        partition,
                        refused.reason().text()))
                : ask(
                        ((ReservationAdmission.Admitted) admission).reservation(),
                        partition,
                        SchedulerQuestion.Purpose.NEW);
    }

    private PartitionAnswer unanswered(
            Reservation wanted, @Nullable String sched, String partition, String whyUnanswered) {
        boolean mightFit =
                wanted.hasReservedNodes() || ReservationNodeFit.mightFit(readView.view(), wanted.spec(), partition);
        return new Objected(
                new ReservationResponse.Objection(
                        sched,
                        partition,
                        mightFit ? whyUnanswered : whyUnanswered + ", and its nodes could not hold the request"),
                mightFit);
    }

    private String textOf(SchedulerReply.NoRoom none) {
        return none.reason().text()
                + (none.occurrence() == null
                        ? ""
                        : ", for the occurrence of " + dates.format(Instant.ofEpochSecond(none.occurrence())));
    }

    private static PartitionAnswer objected(@Nullable String sched, String partition, String reason) {
        return new Objected(new ReservationResponse.Objection(sched, partition, reason), false);
    }

    private static PartitionAnswer serverObjection(String reason) {
        return new Objected(new ReservationResponse.Objection(null, null, reason), false);
    }
}
