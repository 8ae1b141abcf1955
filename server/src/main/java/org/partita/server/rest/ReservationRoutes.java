package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.Map;
import org.partita.core.api.Api;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationVerdict;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.server.hook.RequestHooks;
import org.partita.server.machine.reservation.DeleteReservation;
import org.partita.server.machine.reservation.RequestReservation;
import org.partita.server.machine.reservation.ReservationLookup;
import org.partita.server.routing.ReservationDesk;
import org.partita.server.status.ReservationStatus;
import org.partita.server.writer.Writer;

/** The routes for reservations. */
final class ReservationRoutes {
    private static final String ONE = Api.RESERVATIONS + "/:id";

    private final Writer writer;
    private final ReservationDesk desk;
    private final RequestHooks hooks;
    private final ReservationStatus status;

    ReservationRoutes(Writer writer, ReservationDesk desk, RequestHooks hooks) {
        this.hooks = hooks;
        this.writer = writer;
        this.desk = desk;
        status = new ReservationStatus(desk.verdicts()::objectionsTo);
    }

    void addTo(Routes routes) {
        routes.add(HttpMethod.GET, Api.RESERVATIONS, this::list);
        routes.add(HttpMethod.POST, Api.RESERVATIONS, this::request);
        routes.add(HttpMethod.GET, ONE, this::show);
        routes.add(HttpMethod.GET, ONE + "/verdict", this::verdict);
        routes.add(HttpMethod.PATCH, ONE, this::alter);
        routes.add(HttpMethod.DELETE, ONE, this::delete);
    }

    private Future<Void> list(Exchange exchange) {
        exchange.allowParameters();
        ClusterState view = writer.view();
        Role role = writer.role(exchange.caller());
        return exchange.answerWith(200, json -> {
            json.writeStartObject();
            json.writeStringField("server", view.server().name());
            json.writeArrayFieldStart("reservations");
            for (Reservation reservation : view.reservations().all()) {
                status.write(json, view, role, reservation);
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private Future<Void> show(Exchange exchange) {
        exchange.allowParameters();
        String id = exchange.pathParameter("id");
        desk.verdicts().denial(id).ifPresent(denial -> {
            throw ErrorCode.UNKNOWN_RESERVATION.because(
                    "it was denied: " + ReservationVerdict.Objection.textOf(denial.reasons()));
        });
        Reservation reservation = ReservationLookup.require(writer.view(), id);
        return exchange.answerWith(
                200, json -> status.write(json, writer.view(), writer.role(exchange.caller()), reservation));
    }

    private Future<Void> request(Exchange exchange) {
        Duration patience = patience(exchange);
        String key = exchange.idempotencyKey();
        return hooks.resvsub(exchange.caller(), exchange.body(ReservationRequest.class))
                .compose(passed -> writer.execute(new RequestReservation(passed.caller(), passed.request(), key)))
                .compose(verdict -> verdict.state() != ReservationVerdict.State.UNCONFIRMED || patience.isZero()
                        ? Future.succeededFuture(verdict)
                        : desk.verdicts().await(verdict.id(), patience))
                .compose(verdict -> exchange.answer(201, verdict));
    }

    private Future<Void> verdict(Exchange exchange) {
        return desk.verdicts()
                .await(exchange.pathParameter("id"), patience(exchange))
                .compose(verdict -> exchange.answer(200, verdict));
    }

    private Future<Void> alter(Exchange exchange) {
        exchange.allowParameters();
        return desk.alter(exchange.caller(), exchange.pathParameter("id"), exchange.body(ReservationRequest.class))
                .compose(verdict -> exchange.answer(200, verdict));
    }

    private Future<Void> delete(Exchange exchange) {
        exchange.allowParameters();
        return writer.execute(new DeleteReservation(exchange.caller(), exchange.pathParameter("id")))
                .compose(id -> exchange.answer(200, Map.of("id", id)));
    }

    private static Duration patience(Exchange exchange) {
        exchange.allowParameters("wait");
        return Duration.ofSeconds(exchange.waitSeconds().orElse(0L));
    }
}
