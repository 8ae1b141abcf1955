package org.partita.core.api;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Partition;
import org.partita.core.json.ApiSchema;
import org.partita.core.reservation.Reservation;

/**
 * The outcome of a request to create or alter a reservation.
 *
 * @param reasons why each scheduler has not confirmed it
 */
@ApiSchema(
        name = "ReservationVerdict",
        description = "What has become of a request for a reservation, or of a change to one.")
public record ReservationResponse(String id, State state, List<Objection> reasons) {
    @ApiSchema(
            name = "ReservationVerdictState",
            description = "The state of a request for a reservation, as pbs_rsub prints it.")
    public enum State {
        CONFIRMED,
        UNCONFIRMED,
        DENIED
    }

    /** Returns the outcome for a stored reservation, which is either confirmed or unconfirmed. */
    public static ReservationResponse of(Reservation reservation, String server, List<Objection> reasons) {
        return new ReservationResponse(
                reservation.id(server), reservation.hasReservedNodes() ? State.CONFIRMED : State.UNCONFIRMED, reasons);
    }

    /**
     * The reason why one scheduler did not confirm the reservation in one partition.
     *
     * @param scheduler absent if the partition has none, or if the objection is the server's
     */
    @ApiSchema(
            name = "ReservationVerdictObjection",
            description = "One scheduler's reason for not taking a reservation in one partition.")
    public record Objection(
            @Nullable String scheduler, @Nullable String partition, String reason) {
        public static String textOf(List<Objection> objections) {
            return objections.stream().map(Objection::text).collect(Collectors.joining("; "));
        }

        public String text() {
            String where =
                    partition == null || partition.equals(Partition.DEFAULT) ? "" : " (partition " + partition + ")";
            return scheduler == null ? reason : "scheduler " + scheduler + where + ": " + reason;
        }
    }
}
