package org.partita.core.api;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Partition;
import org.partita.core.json.ApiSchema;
import org.partita.core.reservation.Reservation;

/**
 * What has become of a request for a reservation, or of a change to one.
 *
 * @param reasons why each scheduler has not confirmed it
 */
@ApiSchema(
        name = "ReservationVerdict",
        description = "What has become of a request for a reservation, or of a change to one.")
public record ReservationVerdict(String id, State state, List<Objection> reasons) {
    @ApiSchema(
            name = "ReservationVerdictState",
            description = "The state of a request for a reservation, as pbs_rsub prints it.")
    public enum State {
        CONFIRMED,
        UNCONFIRMED,
        DENIED
    }

    /** On one that is stored. */
    public static ReservationVerdict on(Reservation reservation, String server, List<Objection> reasons) {
        return new ReservationVerdict(
                reservation.id(server), reservation.holdsNodes() ? State.CONFIRMED : State.UNCONFIRMED, reasons);
    }

    /**
     * One scheduler's answer for one partition.
     *
     * @param scheduler absent if the partition has none, or if the server objects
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
