package org.partita.core.state;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Owner;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/** An interval of one occurrence of a reservation, with what it is charged for. */
public record ReservedTime(String queue, Owner owner, String project, ChargeBasis charge, long from, long until) {
    /**
     * A reservation's charged intervals between two times. A maintenance reservation has none, and neither has one that
     * reserves no nodes.
     */
    public static Stream<ReservedTime> of(ResourceCatalog catalog, Reservation reservation, long from, long until) {
        if (!reservation.hasReservedNodes() || reservation.isMaintenance() || until <= from) {
            return Stream.empty();
        }
        Resources jobWide = catalog.filter(reservation.request().resources(), def -> !def.isConsumedOnNodes())
                .filter(name -> reservation.request().resources().get(name) instanceof Quantity);
        ReservationTimetable timetable = reservation.timetable();
        Map<Integer, ChargeBasis> charges = new HashMap<>();
        return timetable.between(from, until).stream()
                .map(occurrence -> new ReservedTime(
                        reservation.queue(),
                        reservation.spec().owner(),
                        reservation.spec().project(),
                        charges.computeIfAbsent(
                                occurrence.placement(),
                                number -> with(timetable.placementOf(occurrence).chargeBasis(), jobWide)),
                        Math.max(from, occurrence.start()),
                        Math.min(until, occurrence.end())));
    }

    public long seconds() {
        return until - from;
    }

    private static ChargeBasis with(ChargeBasis onNodes, Resources jobWide) {
        return new ChargeBasis(onNodes.kept().withDefaults(jobWide), onNodes.strandedCpus(), onNodes.rate(), null);
    }
}
