package org.partita.core.state;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobSpec;
import org.partita.core.request.Chunk;
import org.partita.core.request.ResourceRequest;
import org.partita.core.reservation.Reservation;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/**
 * An estimate of the heap that a job or a reservation takes, with its indexes, in the server or in a scheduler,
 * whichever needs more. The constants come from HeapBenchmark.
 *
 * @param large the size of its values beyond what any job or reservation is allowed, which counts against a separate
 *     limit
 */
public record HeapFootprint(long bytes, long large) {
    static final HeapFootprint NONE = new HeapFootprint(0, 0);

    static final long NODE_BYTES = 2000;

    private static final long JOB_BYTES = 780;
    private static final long CLASS_BYTES = 2500;
    private static final long RESERVATION_BYTES = 8000;
    private static final long CHILD_BYTES = 150;
    private static final long DEPENDENCY_BYTES = 700;
    private static final long RANGE_BYTES = 200;
    private static final long FAILURE_BYTES = 200;
    private static final long RUN_BYTES = 700;
    private static final long RUN_CHUNK_BYTES = 800;

    /** The size of a resource, chunk or list item, without its text. */
    private static final long ITEM_SIZE = 64;

    /**
     * Commits, listings and messages each keep a bounded number of records as JSON, so a large record is in memory
     * several times over.
     */
    private static final long USUAL_SIZE = 2 << 10;

    private static final long COPIES_BEYOND_USUAL = 8;
    private static final long LARGE_THRESHOLD = 8 << 10;

    /** The footprint of the job or reservation that a change puts, without that of its class. */
    public static HeapFootprint of(Change change) {
        if (change instanceof Change.PutJob put) {
            return ofState(put.job()).plus(ofSpec(put.job()));
        }
        return change instanceof Change.PutReservation put ? of(put.reservation()) : NONE;
    }

    /** The footprint of a job without its spec. This is cheap to compute. */
    static HeapFootprint ofState(@Nullable Job job) {
        if (job == null) {
            return NONE;
        }
        long ranges = job.array() == null
                ? 0
                : (long) job.array().submitted().rangeCount()
                        + job.array().remaining().rangeCount();
        long bytes = JOB_BYTES
                + size(job.comment())
                + size(job.undelivered())
                + (job.parentOrArrayId().isPresent() ? CHILD_BYTES : 0)
                + job.dependencies().named().size() * DEPENDENCY_BYTES
                + ranges * RANGE_BYTES
                + job.members().failures().size() * FAILURE_BYTES
                + job.activeRun()
                        .map(run -> ofRun(run.placement().parts().size()))
                        .orElse(0L);
        return new HeapFootprint(bytes, 0);
    }

    static long ofRun(int chunks) {
        return RUN_BYTES + chunks * RUN_CHUNK_BYTES;
    }

    /** The footprint of a job's spec, without what it shares with its class. A subjob shares its array's values. */
    static HeapFootprint ofSpec(@Nullable Job job) {
        if (job == null) {
            return NONE;
        }
        JobSpec spec = job.spec();
        long texts = size(spec.name())
                + size(spec.output().stdout())
                + size(spec.output().stderr())
                + size(spec.account());
        long options = size(spec.options().values());
        long size = texts + options + size(spec.project()) + size(spec.request());
        return new HeapFootprint(
                texts + (options == 0 ? 0 : 4 * ITEM_SIZE + 2 * options) + jsonCopyBytes(size),
                job.isSubjob() ? 0 : Math.max(0, size - LARGE_THRESHOLD));
    }

    /**
     * The footprint that all jobs of one class share: their request, a scheduler's data about it, and its reason in a
     * plan.
     */
    static HeapFootprint ofClass(Job job) {
        JobSpec spec = job.spec();
        List<String> groups = spec.owner().groups();
        long names = size(spec.project())
                + size(spec.account())
                + groups.stream().mapToLong(String::length).sum();
        return new HeapFootprint(CLASS_BYTES + 2 * size(spec.request()) + 6 * names + 2 * size(groups), 0);
    }

    /** A maintenance reservation is not counted, since only operators request one and it may name every host. */
    static HeapFootprint of(@Nullable Reservation reservation) {
        if (reservation == null || reservation.isMaintenance()) {
            return NONE;
        }
        long parts = reservation.timetable().occurrences().size()
                * (1L + reservation.request().select().chunkCount());
        long size = size(reservation.spec().settings().values()) + size(reservation.request()) + parts * ITEM_SIZE;
        return new HeapFootprint(RESERVATION_BYTES + size + jsonCopyBytes(size), Math.max(0, size - LARGE_THRESHOLD));
    }

    HeapFootprint plus(HeapFootprint other) {
        return new HeapFootprint(bytes + other.bytes, large + other.large);
    }

    HeapFootprint minus(HeapFootprint other) {
        return new HeapFootprint(bytes - other.bytes, large - other.large);
    }

    private static long jsonCopyBytes(long size) {
        return COPIES_BEYOND_USUAL * Math.max(0, size - USUAL_SIZE);
    }

    private static long size(ResourceRequest request) {
        long size = size(request.resources().values());
        for (Chunk chunk : request.select().chunks()) {
            size += ITEM_SIZE + size(chunk.resources().values());
        }
        return size;
    }

    private static long size(Map<String, Value> values) {
        long size = values.size() * ITEM_SIZE;
        for (Value value : values.values()) {
            if (value instanceof Text text) {
                size += size(text.text());
            } else if (value instanceof TextList list) {
                size += size(list.items());
            }
        }
        return size;
    }

    private static long size(List<String> items) {
        return items.stream().mapToLong(item -> ITEM_SIZE + size(item)).sum();
    }

    /** A string takes two bytes a character unless it is all Latin-1. */
    private static long size(@Nullable String text) {
        if (text == null) {
            return 0;
        }
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return 2L * text.length();
            }
        }
        return text.length();
    }
}
