package org.partita.core.state;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.core.reservation.Reservation;

/**
 * Admission control that keeps users' jobs and reservations from exhausting a daemon's heap. Jobs can be moved and
 * released, so any scheduler may come to have them all, and the smallest heap among the server's and the schedulers'
 * sets the capacity.
 *
 * <p>A user may take seven eighths of the capacity that others leave. Several users together could still fill it, so a
 * reserve beyond it is kept for users who have little.
 */
public final class HeapQuota {
    /** What an idle daemon and its first requests take. */
    private static final long BASE_BYTES = 40 << 20;

    /** The rest is for the garbage collector, requests in progress, and a second copy of the jobs during a reload. */
    private static final double USABLE_FRACTION = 0.7;

    private static final int MAX_USED_TO_FREE_RATIO = 7;
    private static final int RESERVE_DIVISOR = 16;
    private static final int USERS_SHARING_RESERVE = 32;
    private static final int SMALL_RUN_MAX_CHUNKS = 8;

    private final ClusterState state;
    private final Optional<Sched> smallestHeapSched;
    private final long heapBytes;
    private final long capacity;

    public HeapQuota(ClusterState state, long serverHeapBytes) {
        this.state = state;
        smallestHeapSched = state.scheds()
                .filter(sched -> sched.heapBytes() > 0 && sched.heapBytes() < serverHeapBytes)
                .min(Comparator.comparingLong(Sched::heapBytes));
        heapBytes = smallestHeapSched.map(Sched::heapBytes).orElse(serverHeapBytes);
        capacity = (long) ((heapBytes - BASE_BYTES) * USABLE_FRACTION)
                - state.all(ObjectKind.NODE).size() * HeapFootprint.NODE_BYTES;
    }

    public void requireRoom(Job job) {
        requireRoom(List.of(job));
    }

    /** Refuses new or changed jobs that do not fit. All of them are counted against the first one's owner. */
    public void requireRoom(List<Job> jobs) {
        requireRoom(
                jobs.get(0).spec().owner(),
                jobs.stream().map(this::growth).reduce(HeapFootprint.NONE, HeapFootprint::plus));
    }

    public void requireRoom(@Nullable Reservation before, Reservation after) {
        requireRoom(after.spec().owner(), HeapFootprint.of(after).minus(HeapFootprint.of(before)));
    }

    /**
     * Whether there is enough heap for a job to start. Most jobs may always start, since only their ends free memory.
     * Those that can multiply the heap in use, by having many chunks or by being further subjobs, must leave half of
     * the reserve.
     */
    public boolean hasRoomToStart(Job job) {
        int chunks = job.request().select().chunkCount();
        boolean isFurtherSubjob = state.job(job.id()).isEmpty()
                && !state.childIndex().childrenOf(JobIds.numberOf(job.id())).isEmpty();
        return !job.isPending()
                || (chunks <= SMALL_RUN_MAX_CHUNKS && !isFurtherSubjob)
                || state.footprints().totalBytes() + growth(job).bytes() + HeapFootprint.ofRun(chunks)
                        <= capacity + reserve() / 2;
    }

    private HeapFootprint growth(Job job) {
        return state.footprints().growth(state.job(job.id()).orElse(null), job);
    }

    private long reserve() {
        return capacity / RESERVE_DIVISOR;
    }

    private void requireRoom(Owner owner, HeapFootprint growth) {
        HeapFootprint own = state.footprints().of(owner.user()).plus(growth);
        if (growth.large() > 0) {
            InputLimit.USER_LARGE_JOB_BYTES.check(own.large());
        }
        long left = capacity - state.footprints().totalBytes() - growth.bytes();
        boolean fits = own.bytes() / MAX_USED_TO_FREE_RATIO <= left
                || (own.bytes() <= reserve() / USERS_SHARING_RESERVE && left + reserve() >= 0);
        if (growth.bytes() > 0 && !fits) {
            String whose = smallestHeapSched
                    .map(sched -> "scheduler " + sched.name() + "'s")
                    .orElse("the server's");
            throw ErrorCode.TOO_LARGE.about(
                    "%s heap of %d MiB has no room for more of %s's jobs and reservations; wait for some to end, or have an admin raise -Xmx in PARTITA_%s_JAVA_OPTIONS"
                            .formatted(
                                    whose,
                                    heapBytes >> 20,
                                    owner.user(),
                                    smallestHeapSched.isPresent() ? "SCHED" : "SERVER"));
        }
    }
}
