package org.partita.sched.explain;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.partita.sched.place.Room;
import org.partita.sched.timeline.Amounts;
import org.partita.sched.timeline.Dimensions;
import org.partita.sched.timeline.Host;

/** What some nodes have free: all together, and on the node or host that has most of each resource. */
final class Stock {
    /** What is free of how much. */
    record Supply(Amounts free, Amounts capacity) {
        Supply plus(Supply other) {
            return new Supply(free.pooledWith(other.free), capacity.pooledWith(other.capacity));
        }
    }

    private final Supply[] roomiest;
    private Supply total;

    Stock(Dimensions dimensions, Room room, BitSet scope, boolean byHost) {
        Amounts nothing = dimensions.nothing();
        total = new Supply(nothing, nothing);
        roomiest = new Supply[nothing.size()];
        Arrays.fill(roomiest, total);
        Map<Host, Supply> hosts = new HashMap<>();
        room.berths(scope).forEach(berth -> {
            Supply supply = new Supply(
                    room.free(berth).pooledWith(nothing), berth.track().capacity());
            total = total.plus(supply);
            consider(byHost ? hosts.merge(berth.host(), supply, Supply::plus) : supply);
        });
    }

    Supply total() {
        return total;
    }

    Supply roomiest(int dimension) {
        return roomiest[dimension];
    }

    private void consider(Supply supply) {
        for (int i = 0; i < roomiest.length; i++) {
            int freer = Long.compare(supply.free().get(i), roomiest[i].free().get(i));
            if (freer > 0
                    || (freer == 0
                            && supply.capacity().get(i) > roomiest[i].capacity().get(i))) {
                roomiest[i] = supply;
            }
        }
    }
}
