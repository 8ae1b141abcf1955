package org.partita.commands.reservation;

import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.ReservationIds;

/** A reservation as a command line names it. */
record ReservationOperand(ApiClient server, String id) {
    /** The server looks a reservation up by the number in its id, so another server's id must not be sent. */
    String path() {
        if (ReservationIds.parse(id).isEmpty()) {
            throw ErrorCode.UNKNOWN_RESERVATION.because("expected an id such as R12");
        }
        if (!PbsDestination.belongsToThisServer(server, id)) {
            throw ErrorCode.UNKNOWN_RESERVATION.because("this cluster's server is " + server.serverName());
        }
        return ApiRequest.memberPath(Api.RESERVATIONS, id);
    }

    String fullId() {
        return id.matches("[A-Za-z]?\\d+") ? id + "." + server.serverName() : id;
    }
}
