package org.partita.core.state;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.core.reservation.Reservation;

/**
 * Whether the heaps have room for more of what users pile up. Jobs can move and be released, so any scheduler may come to hold
 * them all, and the smallest heap among the server's and the schedulers' decides.
 *
 * <p>A user may take seven eighths of the capacity that others leave. Several floods could still fill it, so a reserve beyond it is
 * kept for those who have little.
 */
public final class HeapQuota {
    /** What an idle daemon and its first requests take. */
    private static final long BASE_BYTES = 40 << 20;

    /** The rest is for the collector, requests under way, and a second copy of the jobs during a load. */
    private static final double USABLE = 0.7;

    private static final int TAKEN_FOR_EACH_LEFT = 7;
    private static final int CAPACITY_FOR_EACH_RESERVED = 16;
    private static final int USERS_IN_THE_RESERVE = 32;
    private static final int CHUNKS_OF_A_SMALL_RUN = 8;

    private final ClusterState state;
    private final Optional<Sched> smallest;
    private final long heapBytes;
    private final long capacity;

    public HeapQuota(ClusterState state, long serverHeapBytes) {
        this.state = state;
        smallest = state.scheds()
                .filter(sched -> sched.heapBytes() > 0 && sched.heapBytes() < serverHeapBytes)
                .min(Comparator.comparingLong(Sched::heapBytes));
        heapBytes = smallest.map(Sched::heapBytes).orElse(serverHeapBytes);
        capacity = (long) ((heapBytes - BASE_BYTES) * USABLE)
                - state.all(Kind.NODE).size() * HeapFootprint.NODE_BYTES;
    }

    public void requireRoom(Job job) {
        requireRoom(List.of(job));
    }

    /** Refuses jobs, new or changed, that do not fit. The first one's owner answers for all. */
    public void requireRoom(List<Job> jobs) {
        requireRoom(
                jobs.get(0).spec().owner(),
                jobs.stream().map(this::growth).reduce(HeapFootprint.NONE, HeapFootprint::plus));
    }

    public void requireRoom(@Nullable Reservation before, Reservation after) {
        requireRoom(after.spec().owner(), HeapFootprint.of(after).minus(HeapFootprint.of(before)));
    }

    /**
     * Whether a job may start. Most always may, since only their ends make room. Those that can multiply the heap in use, by many chunks or
     * as further subjobs, must leave half of the reserve.
     */
    public boolean hasRoomToStart(Job job) {
        int chunks = job.request().select().chunkCount();
        boolean isFurtherSubjob = state.job(job.id()).isEmpty()
                && !state.kin().membersOf(JobIds.numberOf(job.id())).isEmpty();
        return !job.isPending()
                || (chunks <= CHUNKS_OF_A_SMALL_RUN && !isFurtherSubjob)
                || state.footprints().totalBytes() + growth(job).bytes() + HeapFootprint.ofRun(chunks)
                        <= capacity + reserve() / 2;
    }

    private HeapFootprint growth(Job job) {
        return state.footprints().growth(state.job(job.id()).orElse(null), job);
    }

    private long reserve() {
        return capacity / CAPACITY_FOR_EACH_RESERVED;
    }

    private void requireRoom(Owner owner, HeapFootprint growth) {
        HeapFootprint own = state.footprints().of(owner.user()).plus(growth);
        if (growth.large() > 0) {
            Limit.FOOTPRINT_BYTES.check(own.large());
        }
        long left = capacity - state.footprints().totalBytes() - growth.bytes();
        boolean fits = own.bytes() / TAKEN_FOR_EACH_LEFT <= left
                || (own.bytes() <= reserve() / USERS_IN_THE_RESERVE && left + reserve() >= 0);
        if (growth.bytes() > 0 && !fits) {
            throw ErrorCode.TOO_LARGE.about(
                    "%s heap of %d MiB has no room for more of %s's jobs and reservations; wait for some to end, or have an admin raise -Xmx in PARTITA_%s_JAVA_OPTIONS"
                            .formatted(
                                    smallest.map(sched -> "scheduler " + sched.name() + "'s")
                                            .orElse("the server's"),
                                    heapBytes >> 20,
                                    owner.user(),
                                    smallest.isPresent() ? "SCHED" : "SERVER"));
        }
    }
}
