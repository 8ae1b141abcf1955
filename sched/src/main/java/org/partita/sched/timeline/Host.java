package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The nodes of one machine. Its track counts only seats. */
public final class Host {
    private final Track track = new Track(new Amounts(Dimensions.ALL_SEATS));
    private final List<Berth> berths = new ArrayList<>(1);

    Host() {}

    public Track track() {
        return track;
    }

    /** In the order in which they are filled. */
    public List<Berth> berths() {
        return Collections.unmodifiableList(berths);
    }

    void add(Berth berth) {
        berths.add(berth);
    }
}
