package org.partita.core.state;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.core.request.ResourceRequest;
import org.partita.core.reservation.Reservation;
import org.partita.core.value.Value;

/** The sum of the {@link HeapFootprint}s of each user's jobs and reservations. Only {@link ClusterState} changes it. */
public final class UserHeapFootprints {
    /**
     * A cheap substitute for a waiting job's {@link JobClass}, whose key is too slow to build at each change. Owners
     * and requests are interned, so they are compared by identity.
     *
     * @param family the number of the array or tree that forms a class of its own, or -1
     */
    private record ClassKey(
            ResourceRequest request, Owner owner, List<@Nullable Value> attributes, long family, int depth) {
        static ClassKey of(Job job) {
            long family =
                    job.isArray() || job.isSubjob() ? JobIds.numberOf(job.id()) : job.isInTree() ? job.rootId() : -1;
            return new ClassKey(job.request(), job.spec().owner(), JobClass.schedulingValues(job), family, job.depth());
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean equals(@Nullable Object other) {
            return other instanceof ClassKey key
                    && request == key.request
                    && owner == key.owner
                    && attributes.equals(key.attributes)
                    && family == key.family
                    && depth == key.depth;
        }

        @Override
        public int hashCode() {
            return Objects.hash(
                    System.identityHashCode(request), System.identityHashCode(owner), attributes, family, depth);
        }
    }

    private final Map<ClassKey, Integer> jobsByClass = new HashMap<>();
    private final Map<String, HeapFootprint> byUser = new HashMap<>();
    private long totalBytes;

    public long totalBytes() {
        return totalBytes;
    }

    HeapFootprint of(String user) {
        return byUser.getOrDefault(user, HeapFootprint.NONE);
    }

    /** How much the footprint would grow if a job changed in this way. */
    @SuppressWarnings("ReferenceEquality") // Most changes keep the same spec object.
    HeapFootprint growth(@Nullable Job before, @Nullable Job after) {
        HeapFootprint growth = HeapFootprint.ofState(after).minus(HeapFootprint.ofState(before));
        if (before == null || after == null || before.spec() != after.spec()) {
            growth = growth.plus(HeapFootprint.ofSpec(after)).minus(HeapFootprint.ofSpec(before));
        }
        if (!keepsItsClass(before, after)) {
            if (after != null && !jobsByClass.containsKey(ClassKey.of(after))) {
                growth = growth.plus(HeapFootprint.ofClass(after));
            }
            if (before != null && jobsByClass.getOrDefault(ClassKey.of(before), 0) == 1) {
                growth = growth.minus(HeapFootprint.ofClass(before));
            }
        }
        return growth;
    }

    void replace(@Nullable Job before, @Nullable Job after) {
        if (before == null && after == null) {
            return;
        }
        add(requireNonNull(after == null ? before : after).spec().owner(), growth(before, after));
        if (!keepsItsClass(before, after)) {
            count(before, -1);
            count(after, 1);
        }
    }

    void replace(@Nullable Reservation before, @Nullable Reservation after) {
        Reservation either = after == null ? before : after;
        if (either != null) {
            add(either.spec().owner(), HeapFootprint.of(after).minus(HeapFootprint.of(before)));
        }
    }

    private static boolean keepsItsClass(@Nullable Job before, @Nullable Job after) {
        return before != null && after != null && ClassKey.of(before).equals(ClassKey.of(after));
    }

    private void count(@Nullable Job job, int sign) {
        if (job != null) {
            jobsByClass.merge(ClassKey.of(job), sign, ClusterConfig::sumUnlessZero);
        }
    }

    private void add(Owner owner, HeapFootprint growth) {
        if (!growth.equals(HeapFootprint.NONE)) {
            totalBytes += growth.bytes();
            byUser.merge(owner.user(), growth, (a, b) -> a.plus(b).equals(HeapFootprint.NONE) ? null : a.plus(b));
        }
    }
}
