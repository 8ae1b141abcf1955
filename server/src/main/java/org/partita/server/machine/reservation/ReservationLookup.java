package org.partita.server.machine.reservation;

import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationIds;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Step;

/** Finds reservations by the ids that people give. */
public final class ReservationLookup {
    private ReservationLookup() {}

    public static Reservation require(ClusterState state, String id) {
        return state.reservations()
                .find(ReservationIds.number(id).orElse(-1))
                .filter(found -> ReservationIds.names(id, found))
                .orElseThrow(ErrorCode.UNKNOWN_RESERVATION::refusal);
    }

    /** One that the caller may alter or delete. */
    static Reservation requireOwn(Step step, Caller caller, String id) {
        Reservation reservation = require(step.state(), id);
        boolean owns = reservation.spec().owner().user().equals(caller.user()) && !reservation.isMaintenance();
        if (!owns && !step.role(caller).covers(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        return reservation;
    }
}
