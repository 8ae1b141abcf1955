package org.partita.server.reservation.command;

import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationIds;
import org.partita.core.state.ClusterState;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.Transaction;

/** Finds reservations by the ids that users give. */
public final class ReservationLookup {
    private ReservationLookup() {}

    public static Reservation require(ClusterState state, String id) {
        return state.reservations()
                .find(ReservationIds.parse(id).orElse(-1))
                .filter(found -> ReservationIds.matches(id, found))
                .orElseThrow(ErrorCode.UNKNOWN_RESERVATION::refusal);
    }

    /** Returns the reservation if the caller may alter or delete it, and refuses otherwise. */
    static Reservation requireModifiable(Transaction transaction, AuthenticatedCaller caller, String id) {
        Reservation reservation = require(transaction.state(), id);
        boolean owns = reservation.spec().owner().user().equals(caller.user()) && !reservation.isMaintenance();
        if (!owns && !transaction.roleOf(caller).isAtLeast(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        return reservation;
    }
}
