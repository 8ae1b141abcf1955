package org.partita.sched.timeline;

import java.util.List;
import org.partita.core.job.Placement;
import org.partita.core.value.Resources;

/**
 * Assigns a vector index to each resource that a capacity profile counts.
 *
 * <p>Index 0 always counts sharing units, which turn exclusive placement into one more resource: a chunk that shares
 * its node takes one unit, and an exclusive chunk takes them all.
 */
public final class ResourceDimensions {
    public static final int SHARING = 0;
    public static final long ALL_SHARING_UNITS = 1L << 31;

    private final List<String> names;
    private final ResourceVector zero;

    ResourceDimensions(List<String> names) {
        this.names = names;
        zero = new ResourceVector(new long[names.size() + 1]);
    }

    public ResourceVector zero() {
        return zero;
    }

    /** Returns a resource's index, which is below 1 if the resource is not counted. */
    public int indexOf(String resource) {
        return names.indexOf(resource) + 1;
    }

    public ResourceVector vectorOf(long sharingUnits, Resources resources) {
        long[] values = new long[names.size() + 1];
        values[SHARING] = sharingUnits;
        for (int i = 0; i < names.size(); i++) {
            values[i + 1] = resources.amount(names.get(i));
        }
        return new ResourceVector(values);
    }

    public static long sharingUnitsOnNode(Placement.Exclusion exclusion) {
        return exclusion == Placement.Exclusion.NONE ? 1 : ALL_SHARING_UNITS;
    }

    public static long sharingUnitsOnHost(Placement.Exclusion exclusion) {
        return exclusion == Placement.Exclusion.HOST ? ALL_SHARING_UNITS : 1;
    }
}
