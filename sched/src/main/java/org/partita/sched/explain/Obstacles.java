package org.partita.sched.explain;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.request.Place;
import org.partita.sched.place.Demand;
import org.partita.sched.place.Openings;
import org.partita.sched.place.Room;
import org.partita.sched.timeline.Dimensions;
import org.partita.sched.timeline.Window;

/** Says what keeps a job from starting now when it could start later. The timeline must not change while it is in use. */
public final class Obstacles {
    private record Seating(BitSet scope, Place place) {}

    private final List<Long> topJobs;
    private final Openings openings;
    private final Room present;
    private final Shortages shortages;
    private final Map<Seating, Boolean> unseated = new HashMap<>();

    /** Takes the top jobs in the order in which they were planned. */
    public Obstacles(Dimensions dimensions, Openings atPresent, List<Long> topJobs) {
        this.topJobs = topJobs;
        openings = atPresent;
        present = atPresent.room();
        shortages = new Shortages(dimensions, present);
    }

    /** Explains a job that did not fit during a window. */
    public Reason of(Demand demand, Window window) {
        return demand.overLimit()
                .or(demand::poolShortfall)
                .or(() -> shortages.areAllBusy(demand)
                        ? Optional.of(Obstacle.TOO_FEW_FREE_NODES.reason())
                        : shortages.of(demand))
                .or(() -> topJobInTheWay(demand, window))
                .or(() -> !demand.sets().isEmpty() && openings.hold(demand.within(List.of()))
                        ? Optional.of(Obstacle.SETS_BUSY.reason())
                        : Optional.empty())
                .orElseGet(() -> (lacksSeats(demand) ? Obstacle.NODES_IN_USE : Obstacle.TOO_FEW_FREE_NODES).reason());
    }

    private Optional<Reason> topJobInTheWay(Demand demand, Window window) {
        return openings.find(demand)
                .flatMap(fit ->
                        fit.claims().bookingsInTheWay(window).boxed().min(Comparator.comparingInt(topJobs::indexOf)))
                .map(number -> topJobs.contains(number)
                        ? new Reason.DelaysTopJob(number)
                        : new Reason.DelaysReservation(number));
    }

    private boolean lacksSeats(Demand demand) {
        return unseated.computeIfAbsent(
                new Seating(demand.scope(), demand.place()),
                key -> present.berths(key.scope()).anyMatch(berth -> !present.seats(berth, key.place())));
    }
}
