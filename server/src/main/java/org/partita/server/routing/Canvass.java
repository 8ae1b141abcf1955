package org.partita.server.routing;

import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReservationCheck;
import org.partita.core.fit.ReservationFit;
import org.partita.core.job.JobIds;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.server.link.Heard;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.reservation.ReservationAdmission;
import org.partita.server.machine.reservation.TakeOffer;
import org.partita.server.writer.Writer;

/** Asks schedulers, all at once, whether their partitions could hold a reservation. */
final class Canvass {
    /** The longest that a slow scheduler holds up an answer. */
    static final Duration PATIENCE = Duration.ofSeconds(2);

    /** What one partition says. */
    sealed interface Finding {}

    record Offered(String sched, String partition, Timetable timetable) implements Finding {}

    /**
     * No offer.
     *
     * @param mayChange whether it comes from no scheduler's judgement, and the partition might yet hold the reservation
     */
    record Objected(ReservationVerdict.Objection objection, boolean mayChange) implements Finding {}

    private final Writer writer;
    private final SchedQuestions questions;
    private final DateTimeFormatter dates;

    Canvass(Writer writer, SchedQuestions questions, ZoneId zone) {
        this.writer = writer;
        this.questions = questions;
        dates = DateTimeFormatter.ofPattern("EEE MMM d HH:mm yyyy", Locale.ROOT).withZone(zone);
    }

    /** Every partition that a new reservation may go to. */
    Future<List<Finding>> askAll(Reservation wanted) {
        ClusterState view = writer.view();
        ReservationSpec.Origin origin = wanted.spec().origin();
        if (origin != null) {
            return TakeOffer.waitingJobOf(view, wanted)
                    .map(job -> askNew(wanted, view.queueOf(job).partition()).map(List::of))
                    .orElseGet(() -> Future.succeededFuture(List.of(byServer(
                            "job " + JobIds.format(origin.job(), view.server().name()) + " is no longer waiting"))));
        }
        Optional<String> named = wanted.spec().settings().find(ReservationAttributes.SCHED);
        List<Future<Finding>> findings = view.partitions()
                .filter(partition -> named.isPresent()
                        ? named.equals(view.schedOf(partition).map(Sched::name))
                        : view.hasNodes(partition) || view.schedOf(partition).isPresent())
                .map(partition -> askNew(wanted, partition))
                .toList();
        return findings.isEmpty()
                ? Future.succeededFuture(List.of(byServer("scheduler " + named.orElseThrow() + " serves no partition")))
                : Future.all(findings)
                        .map(all -> findings.stream().map(Future::result).toList());
    }

    Future<Finding> ask(Reservation wanted, String partition, Question.Purpose purpose) {
        Sched sched = writer.view().schedOf(partition).orElse(null);
        if (sched == null || !sched.isScheduling()) {
            return Future.succeededFuture(unheard(
                    wanted,
                    sched == null ? null : sched.name(),
                    partition,
                    sched == null ? new Reason.NoScheduler(partition).text() : "its scheduling is turned off"));
        }
        return questions
                .ask(sched.name(), new Question.Reserve(wanted, partition, purpose), PATIENCE)
                .map(heard -> heard.as(Reply.Offer.class)
                        .<Finding>map(offer -> new Offered(sched.name(), partition, offer.timetable()))
                        .or(() -> heard.as(Reply.NoRoom.class)
                                .map(none -> objected(sched.name(), partition, textOf(none))))
                        .orElseGet(() -> unheard(
                                wanted,
                                sched.name(),
                                partition,
                                heard instanceof Heard.Silence silence
                                        ? "it " + silence.text()
                                        : heard.excuse(sched.name()).orElseThrow())));
    }

    private Future<Finding> askNew(Reservation wanted, String partition) {
        ClusterState view = writer.view();
        Optional<Sched> sched = view.schedOf(partition);
        ReservationAdmission.Result admission = sched.flatMap(
                        serving -> ReservationCheck.unwilling(view, serving, wanted)
                                .or(() -> view.hasNodes(partition)
                                        ? Optional.empty()
                                        : Optional.of(new Reason.NoNodes(partition))))
                .<ReservationAdmission.Result>map(ReservationAdmission.Refused::new)
                .orElseGet(() -> new ReservationAdmission(view, partition, writer.now())
                        .judge(wanted, wanted.spec().byOperator()));
        return admission instanceof ReservationAdmission.Refused refused
                ? Future.succeededFuture(objected(
                        sched.map(Sched::name).orElse(null),
                        partition,
                        refused.reason().text()))
                : ask(((ReservationAdmission.Admitted) admission).reservation(), partition, Question.Purpose.NEW);
    }

    private Finding unheard(Reservation wanted, @Nullable String sched, String partition, String excuse) {
        boolean mightHold = wanted.holdsNodes() || ReservationFit.mightHold(writer.view(), wanted.spec(), partition);
        return new Objected(
                new ReservationVerdict.Objection(
                        sched, partition, mightHold ? excuse : excuse + ", and its nodes could not hold the request"),
                mightHold);
    }

    private String textOf(Reply.NoRoom none) {
        return none.reason().text()
                + (none.occurrence() == null
                        ? ""
                        : ", for the occurrence of " + dates.format(Instant.ofEpochSecond(none.occurrence())));
    }

    private static Finding objected(@Nullable String sched, String partition, String reason) {
        return new Objected(new ReservationVerdict.Objection(sched, partition, reason), false);
    }

    private static Finding byServer(String reason) {
        return new Objected(new ReservationVerdict.Objection(null, null, reason), false);
    }
}
