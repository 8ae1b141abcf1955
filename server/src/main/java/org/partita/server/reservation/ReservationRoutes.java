package org.partita.server.reservation;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.Map;
import org.partita.core.api.Api;
import org.partita.core.api.ListingMetadata;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.api.WriteResponse;
import org.partita.core.error.ErrorCode;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.state.ClusterState;
import org.partita.server.hook.ServerHooks;
import org.partita.server.http.JobViewer;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.reservation.command.DeleteReservation;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.server.reservation.command.ReservationLookup;
import org.partita.server.security.UserAclResolver;
import org.partita.server.state.writer.Writer;

/** The routes for reservations. */
public final class ReservationRoutes {
    private static final String RESERVATION_PATH = Api.RESERVATIONS + "/:id";
    private static final ResponseContent.Attributes RESERVATION = new ResponseContent.Attributes(
            "Reservation", "The attributes of one reservation.", "id", ReservationAttributes.TABLE, Map.of());

    private final Writer writer;
    private final ReservationConfirmer confirmer;
    private final ServerHooks hooks;
    private final UserAclResolver userAclResolver;
    private final ReservationStatusWriter status;

    public ReservationRoutes(
            Writer writer, ReservationConfirmer confirmer, ServerHooks hooks, UserAclResolver userAclResolver) {
        this.userAclResolver = userAclResolver;
        this.hooks = hooks;
        this.writer = writer;
        this.confirmer = confirmer;
        status = new ReservationStatusWriter(confirmer.confirmationWaiters()::objectionsTo);
    }

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("listReservations", Api.RESERVATIONS, "List the reservations")
                        .returns(new ResponseContent.Listing(
                                ListingMetadata.OfObjects.class, "reservations", RESERVATION)),
                this::list);
        routes.add(
                RestRoute.post("createReservation", Api.RESERVATIONS, "Ask for a reservation")
                        .with(RestParameter.WAIT, RestParameter.IDEMPOTENCY_KEY)
                        .takes(ReservationRequest.class)
                        .returns(201, ReservationResponse.class),
                this::request);
        routes.add(
                RestRoute.get("getReservation", RESERVATION_PATH, "Show a reservation")
                        .returns(RESERVATION),
                this::show);
        routes.add(
                RestRoute.get(
                                "getReservationVerdict",
                                RESERVATION_PATH + "/verdict",
                                "Say whether a reservation is confirmed")
                        .with(RestParameter.WAIT)
                        .returns(ReservationResponse.class),
                this::verdict);
        routes.add(
                RestRoute.of(
                                HttpMethod.PATCH,
                                "alterReservation",
                                RESERVATION_PATH,
                                "Alter a reservation, wholly or not at all")
                        .takes(ReservationRequest.class)
                        .returns(ReservationResponse.class),
                this::alter);
        routes.add(
                RestRoute.of(
                                HttpMethod.DELETE,
                                "deleteReservation",
                                RESERVATION_PATH,
                                "Delete a reservation with its jobs")
                        .returns(WriteResponse.Id.class),
                this::delete);
    }

    private Future<Void> list(RestExchange exchange) {
        ClusterState view = writer.view();
        JobVisibility reader = JobViewer.visibility(writer, exchange.caller());
        return exchange.respondWith(json -> {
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

    private Future<Void> show(RestExchange exchange) {
        String id = exchange.pathParameter("id");
        confirmer.confirmationWaiters().recentDenial(id).ifPresent(denial -> {
            throw ErrorCode.UNKNOWN_RESERVATION.because(
                    "it was denied: " + ReservationResponse.Objection.textOf(denial.reasons()));
        });
        Reservation reservation = ReservationLookup.require(writer.view(), id);
        return exchange.respondWith(
                json -> status.write(json, JobViewer.visibility(writer, exchange.caller()), reservation));
    }

    private Future<Void> request(RestExchange exchange) {
        Duration timeout = beginOptionalWait(exchange);
        String key = exchange.idempotencyKey();
        return userAclResolver
                .resolve(exchange.body(ReservationRequest.class))
                .compose(request -> hooks.resvsub(exchange.caller(), request))
                .compose(acceptedRequest -> writer.execute(
                        new RequestReservation(acceptedRequest.caller(), acceptedRequest.request(), key)))
                .compose(verdict -> verdict.state() != ReservationResponse.State.UNCONFIRMED || timeout.isZero()
                        ? Future.succeededFuture(verdict)
                        : confirmer.confirmationWaiters().await(verdict.id(), timeout))
                .compose(exchange::respond);
    }

    private Future<Void> verdict(RestExchange exchange) {
        return confirmer
                .confirmationWaiters()
                .await(exchange.pathParameter("id"), beginOptionalWait(exchange))
                .compose(exchange::respond);
    }

    private Future<Void> alter(RestExchange exchange) {
        return userAclResolver
                .resolve(exchange.body(ReservationRequest.class))
                .compose(request -> confirmer.alter(exchange.caller(), exchange.pathParameter("id"), request))
                .compose(exchange::respond);
    }

    private Future<Void> delete(RestExchange exchange) {
        return writer.execute(new DeleteReservation(exchange.caller(), exchange.pathParameter("id")))
                .compose(id -> exchange.respond(new WriteResponse.Id(id)));
    }

    private static Duration beginOptionalWait(RestExchange exchange) {
        long seconds = exchange.find(RestParameter.WAIT).orElse(0L);
        if (seconds > 0) {
            exchange.beginLongPoll();
        }
        return Duration.ofSeconds(seconds);
    }
}
