package org.partita.core.state;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Owner;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/** A stretch of one occurrence of a reservation, as it is charged. */
public record ReservedTime(String queue, Owner owner, String project, ChargeBasis charge, long from, long until) {
    /** Those within some time. A maintenance reservation has none, nor has one that holds no nodes. */
    public static Stream<ReservedTime> of(Catalog catalog, Reservation reservation, long from, long until) {
        if (!reservation.holdsNodes() || reservation.isMaintenance() || until <= from) {
            return Stream.empty();
        }
        Resources jobWide = catalog.filter(reservation.request().resources(), def -> !def.isConsumedOnNodes())
                .only(name -> reservation.request().resources().get(name) instanceof Quantity);
        Timetable timetable = reservation.timetable();
        Map<Integer, ChargeBasis> charges = new HashMap<>();
        return timetable.between(from, until).stream()
                .map(occurrence -> new ReservedTime(
                        reservation.queue(),
                        reservation.spec().owner(),
                        reservation.spec().project(),
                        charges.computeIfAbsent(
                                occurrence.placement(),
                                number -> with(timetable.placementOf(occurrence).chargedFor(), jobWide)),
                        Math.max(from, occurrence.start()),
                        Math.min(until, occurrence.end())));
    }

    public long seconds() {
        return until - from;
    }

    private static ChargeBasis with(ChargeBasis onNodes, Resources jobWide) {
        return new ChargeBasis(onNodes.kept().orElse(jobWide), onNodes.strandedCpus(), onNodes.rate(), null);
    }
}
