package org.partita.sched.timeline;

import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The nodes of one machine. Its track counts only seats. */
public final class Host {
    private final Track track = new Track(new Amounts(Dimensions.ALL_SEATS));
    private final NavigableMap<Integer, Berth> berths = new TreeMap<>();

    Host() {}

    public Track track() {
        return track;
    }

    Collection<Berth> berths() {
        return berths.values();
    }

    /** The first of its nodes whose index is at least this. */
    public @Nullable Berth firstFrom(int index) {
        Map.Entry<Integer, Berth> first = berths.ceilingEntry(index);
        return first == null ? null : first.getValue();
    }

    void add(Berth berth) {
        berths.put(berth.index(), berth);
    }
}
