package org.partita.core.reservation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Partition;
import org.partita.core.request.Request;
import org.partita.core.value.Resources;

/**
 * Resources kept for some people's jobs. It has a queue of the same name, which holds its access lists.
 *
 * @param number from the same sequence as the numbers of jobs
 * @param partition where it is held; the default one until it is confirmed
 * @param idleSince since when it has run no job, if it is to be deleted for that
 */
public record Reservation(
        long number,
        ReservationSpec spec,
        Phase phase,
        String partition,
        Timetable timetable,
        long createdAt,
        long modifiedAt,
        @Nullable Long idleSince) {

    /** Where a reservation is in its life. A standing one goes back to CONFIRMED between its occurrences. */
    public enum Phase {
        UNCONFIRMED,
        CONFIRMED,
        RUNNING,
        /** It holds nothing, and goes with its last job. */
        ENDING
    }

    public static Reservation requested(long number, ReservationSpec spec, Timetable timetable, long now) {
        return new Reservation(number, spec, Phase.UNCONFIRMED, Partition.DEFAULT, timetable, now, now, null);
    }

    /** As in R12. */
    public String queue() {
        return spec.type().letter() + Long.toString(number);
    }

    public String id(String server) {
        return queue() + "." + server;
    }

    public Request request() {
        return spec.request();
    }

    /** Its owner first, so that no entry of the given list can shut them out. */
    public List<String> authorizedUsers() {
        return Stream.concat(Stream.of(spec.owner().text()), spec.settings().list(ReservationAttributes.USERS).stream())
                .distinct()
                .toList();
    }

    public boolean isMaintenance() {
        return spec.type() == ReservationSpec.Type.MAINTENANCE;
    }

    public boolean isRunning() {
        return phase == Phase.RUNNING;
    }

    public boolean holdsNodes() {
        return phase == Phase.CONFIRMED || phase == Phase.RUNNING;
    }

    /** What its jobs may use on each node now. */
    public Map<String, Resources> shares() {
        Map<String, Resources> shares = new LinkedHashMap<>();
        if (isRunning()) {
            timetable
                    .placementOf(timetable.first())
                    .parts()
                    .forEach(part -> shares.merge(part.node(), part.taken(), Resources::plus));
        }
        return shares;
    }

    public Reservation confirmed(String where, Timetable granted, long now) {
        return new Reservation(
                number,
                spec,
                phase == Phase.UNCONFIRMED ? Phase.CONFIRMED : phase,
                where,
                granted,
                createdAt,
                now,
                idleSince);
    }

    public Reservation in(Phase next, long now) {
        return new Reservation(number, spec, next, partition, timetable, createdAt, now, null);
    }

    public Reservation with(ReservationSpec changed, Timetable times, long now) {
        return new Reservation(number, changed, phase, partition, times, createdAt, now, idleSince);
    }

    public Reservation idle(@Nullable Long since) {
        return new Reservation(number, spec, phase, partition, timetable, createdAt, modifiedAt, since);
    }
}
