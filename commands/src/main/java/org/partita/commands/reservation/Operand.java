package org.partita.commands.reservation;

import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.query.Destination;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.ReservationIds;

/** A reservation as a command line names it. */
record Operand(Client server, String id) {
    /** The server goes by an id's number, so another server's id must not reach it. */
    String path() {
        if (ReservationIds.number(id).isEmpty()) {
            throw ErrorCode.UNKNOWN_RESERVATION.because("expected an id such as R12");
        }
        if (!Destination.isOfServer(server, id)) {
            throw ErrorCode.UNKNOWN_RESERVATION.because("this cluster's server is " + server.serverName());
        }
        return Request.member(Api.RESERVATIONS, id);
    }

    String fullId() {
        return id.matches("[A-Za-z]?\\d+") ? id + "." + server.serverName() : id;
    }
}
