package org.partita.core.state;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Limit;
import org.partita.core.job.Job;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Owner;
import org.partita.core.request.Chunk;
import org.partita.core.request.Request;
import org.partita.core.reservation.Reservation;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/**
 * About how much heap each user's large jobs and reservations take. Without a bound, a few hundred could end the server, and
 * then each server that loads them. Only {@link ClusterState} changes it.
 */
public final class Footprints {
    /** What any job or reservation may take without being counted. */
    private static final long FREE_BYTES = 8 << 10;

    private static final long BYTES_AN_ITEM = 64;

    private final Map<String, Long> byUser = new HashMap<>();

    /** Refuses a job, new or altered, that would take its owner past the limit. */
    public void requireRoom(@Nullable Job before, Job after) {
        requireRoom(after.spec().owner(), counted(after) - counted(before));
    }

    public void requireRoom(@Nullable Reservation before, Reservation after) {
        requireRoom(after.spec().owner(), counted(after) - counted(before));
    }

    void replace(@Nullable Job before, @Nullable Job after) {
        Job either = after == null ? before : after;
        // Most changes are of the state alone.
        boolean isAlike = before != null
                && after != null
                && before.spec().equals(after.spec())
                && before.dependencies().equals(after.dependencies());
        if (either != null && !isAlike) {
            add(either.spec().owner(), counted(after) - counted(before));
        }
    }

    void replace(@Nullable Reservation before, @Nullable Reservation after) {
        Reservation either = after == null ? before : after;
        if (either != null) {
            add(either.spec().owner(), counted(after) - counted(before));
        }
    }

    private void requireRoom(Owner owner, long more) {
        if (more > 0) {
            Limit.FOOTPRINT_BYTES.check(byUser.getOrDefault(owner.user(), 0L) + more);
        }
    }

    private void add(Owner owner, long bytes) {
        if (bytes != 0) {
            byUser.merge(owner.user(), bytes, (a, b) -> a + b == 0 ? null : a + b);
        }
    }

    /** Names and paths have small limits of their own. A subjob shares its array's values. */
    private static long counted(@Nullable Job job) {
        if (job == null || job.isSubjob()) {
            return 0;
        }
        JobSpec spec = job.spec();
        long items = job.dependencies().named().size()
                + (job.array() == null ? 0L : job.array().submitted().rangeCount());
        return beyondFree(spec.project().length()
                + Objects.requireNonNullElse(spec.account(), "").length()
                + bytes(spec.options().values())
                + bytes(spec.request())
                + items * BYTES_AN_ITEM);
    }

    /** Only operators ask for maintenance, which may name every host. */
    private static long counted(@Nullable Reservation reservation) {
        if (reservation == null || reservation.isMaintenance()) {
            return 0;
        }
        long parts = (long) reservation.timetable().occurrences().size()
                * reservation.request().select().chunkCount();
        return beyondFree(
                bytes(reservation.spec().settings().values()) + bytes(reservation.request()) + parts * BYTES_AN_ITEM);
    }

    private static long beyondFree(long bytes) {
        return Math.max(0, bytes - FREE_BYTES);
    }

    private static long bytes(Request request) {
        long bytes = bytes(request.resources().values());
        for (Chunk chunk : request.select().chunks()) {
            bytes += BYTES_AN_ITEM + bytes(chunk.resources().values());
        }
        return bytes;
    }

    private static long bytes(Map<String, Value> values) {
        long bytes = values.size() * BYTES_AN_ITEM;
        for (Value value : values.values()) {
            if (value instanceof Text text) {
                bytes += text.text().length();
            } else if (value instanceof TextList list) {
                bytes += list.items().stream()
                        .mapToLong(item -> BYTES_AN_ITEM + item.length())
                        .sum();
            }
        }
        return bytes;
    }
}
