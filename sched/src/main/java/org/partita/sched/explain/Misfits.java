package org.partita.sched.explain;

import java.util.BitSet;
import java.util.Optional;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.sched.place.Demand;
import org.partita.sched.place.Openings;
import org.partita.sched.place.Room;
import org.partita.sched.place.Scopes;
import org.partita.sched.timeline.Fleet;

/** Says why some nodes cannot hold a demand during a window. */
public final class Misfits {
    private Misfits() {}

    public static Reason of(Fleet fleet, Scopes scopes, BitSet open, Demand demand, Room room) {
        Openings idle = Openings.whenIdle(fleet, berth -> true);
        return new Mismatches(fleet, scopes)
                .of(open, demand)
                .or(() -> new Shortages(fleet.dimensions(), idle.room()).of(demand))
                .or(() -> idle.ruleOut(demand) ? Optional.of(Obstacle.TOO_FEW_NODES.reason()) : Optional.empty())
                .or(() -> new Shortages(fleet.dimensions(), room).of(demand))
                .orElse(Obstacle.TOO_FEW_FREE_NODES.reason());
    }
}
