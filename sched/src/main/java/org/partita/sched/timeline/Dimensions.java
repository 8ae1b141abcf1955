package org.partita.sched.timeline;

import java.util.List;
import org.partita.core.job.Placement;
import org.partita.core.value.Resources;

/**
 * Numbers the resources that a track counts. The first is always seats, which makes sharing one more resource: a chunk
 * that shares takes one seat, and one that excludes others takes them all.
 */
public final class Dimensions {
    public static final int SEATS = 0;
    public static final long ALL_SEATS = 1L << 31;

    private final List<String> names;
    private final Amounts nothing;

    Dimensions(List<String> names) {
        this.names = names;
        nothing = new Amounts(new long[names.size() + 1]);
    }

    public Amounts nothing() {
        return nothing;
    }

    /** Below 1 for a resource that is not counted. */
    public int indexOf(String resource) {
        return names.indexOf(resource) + 1;
    }

    public Amounts of(long seats, Resources resources) {
        long[] values = new long[names.size() + 1];
        values[SEATS] = seats;
        for (int i = 0; i < names.size(); i++) {
            values[i + 1] = resources.amount(names.get(i));
        }
        return new Amounts(values);
    }

    public static long seatsOnNode(Placement.Exclusion exclusion) {
        return exclusion == Placement.Exclusion.NONE ? 1 : ALL_SEATS;
    }

    public static long seatsOnHost(Placement.Exclusion exclusion) {
        return exclusion == Placement.Exclusion.HOST ? ALL_SEATS : 1;
    }
}
