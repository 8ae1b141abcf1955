package org.partita.server.rest.reservation;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.Map;
import org.partita.core.api.Api;
import org.partita.core.api.ListFrame;
import org.partita.core.api.Receipt;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.error.ErrorCode;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.state.ClusterState;
import org.partita.server.hook.RequestHooks;
import org.partita.server.machine.reservation.DeleteReservation;
import org.partita.server.machine.reservation.RequestReservation;
import org.partita.server.machine.reservation.ReservationLookup;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.routing.ReservationDesk;
import org.partita.server.security.UserLists;
import org.partita.server.status.Audience;
import org.partita.server.status.ReservationStatus;
import org.partita.server.writer.Writer;

/** The routes for reservations. */
public final class ReservationRoutes {
    private static final String ONE = Api.RESERVATIONS + "/:id";
    private static final Content.Attributes RESERVATION = new Content.Attributes(
            "Reservation", "The attributes of one reservation.", "id", ReservationAttributes.TABLE, Map.of());

    private final Writer writer;
    private final ReservationDesk desk;
    private final RequestHooks hooks;
    private final UserLists userLists;
    private final ReservationStatus status;

    public ReservationRoutes(Writer writer, ReservationDesk desk, RequestHooks hooks, UserLists userLists) {
        this.userLists = userLists;
        this.hooks = hooks;
        this.writer = writer;
        this.desk = desk;
        status = new ReservationStatus(desk.verdicts()::objectionsTo);
    }

    public void addTo(Routes routes) {
        routes.add(
                Route.get("listReservations", Api.RESERVATIONS, "List the reservations")
                        .answers(new Content.Listing(ListFrame.Whole.class, "reservations", RESERVATION)),
                this::list);
        routes.add(
                Route.post("createReservation", Api.RESERVATIONS, "Ask for a reservation")
                        .with(Parameter.WAIT, Parameter.IDEMPOTENCY_KEY)
                        .takes(ReservationRequest.class)
                        .answers(201, ReservationVerdict.class),
                this::request);
        routes.add(Route.get("getReservation", ONE, "Show a reservation").answers(RESERVATION), this::show);
        routes.add(
                Route.get("getReservationVerdict", ONE + "/verdict", "Say whether a reservation is confirmed")
                        .with(Parameter.WAIT)
                        .answers(ReservationVerdict.class),
                this::verdict);
        routes.add(
                Route.of(HttpMethod.PATCH, "alterReservation", ONE, "Alter a reservation, wholly or not at all")
                        .takes(ReservationRequest.class)
                        .answers(ReservationVerdict.class),
                this::alter);
        routes.add(
                Route.of(HttpMethod.DELETE, "deleteReservation", ONE, "Delete a reservation with its jobs")
                        .answers(Receipt.Id.class),
                this::delete);
    }

    private Future<Void> list(Exchange exchange) {
        ClusterState view = writer.view();
        JobVisibility reader = Audience.visibility(writer, exchange.caller());
        return exchange.answerWith(json -> {
            json.writeStartObject();
            json.writeStringField("server", view.server().name());
            json.writeNumberField("revision", writer.revision());
            json.writeArrayFieldStart("reservations");
            for (Reservation reservation : view.reservations().all()) {
                status.write(json, reader, reservation);
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private Future<Void> show(Exchange exchange) {
        String id = exchange.pathParameter("id");
        desk.verdicts().denial(id).ifPresent(denial -> {
            throw ErrorCode.UNKNOWN_RESERVATION.because(
                    "it was denied: " + ReservationVerdict.Objection.textOf(denial.reasons()));
        });
        Reservation reservation = ReservationLookup.require(writer.view(), id);
        return exchange.answerWith(
                json -> status.write(json, Audience.visibility(writer, exchange.caller()), reservation));
    }

    private Future<Void> request(Exchange exchange) {
        Duration patience = patience(exchange);
        String key = exchange.idempotencyKey();
        return userLists
                .resolve(exchange.body(ReservationRequest.class))
                .compose(request -> hooks.resvsub(exchange.caller(), request))
                .compose(passed -> writer.execute(new RequestReservation(passed.caller(), passed.request(), key)))
                .compose(verdict -> verdict.state() != ReservationVerdict.State.UNCONFIRMED || patience.isZero()
                        ? Future.succeededFuture(verdict)
                        : desk.verdicts().await(verdict.id(), patience))
                .compose(exchange::answer);
    }

    private Future<Void> verdict(Exchange exchange) {
        return desk.verdicts()
                .await(exchange.pathParameter("id"), patience(exchange))
                .compose(exchange::answer);
    }

    private Future<Void> alter(Exchange exchange) {
        return userLists
                .resolve(exchange.body(ReservationRequest.class))
                .compose(request -> desk.alter(exchange.caller(), exchange.pathParameter("id"), request))
                .compose(exchange::answer);
    }

    private Future<Void> delete(Exchange exchange) {
        return writer.execute(new DeleteReservation(exchange.caller(), exchange.pathParameter("id")))
                .compose(id -> exchange.answer(new Receipt.Id(id)));
    }

    private static Duration patience(Exchange exchange) {
        long seconds = exchange.find(Parameter.WAIT).orElse(0L);
        if (seconds > 0) {
            exchange.beginWait();
        }
        return Duration.ofSeconds(seconds);
    }
}
