package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What one node, host, pool or run limit has free over time.
 *
 * <p>Spans that have already begun can only release resources. So the minimum over a window is reached at its start, or
 * at the start of a booking within it, and each booking caches what is free at its own start.
 */
public final class CapacityProfile {
    private static final class Booking {
        final TimelineSpan span;
        final ResourceVector amounts;
        ResourceVector freeAtStart;

        Booking(TimelineSpan span, ResourceVector amounts, ResourceVector freeAtStart) {
            this.span = span;
            this.amounts = amounts;
            this.freeAtStart = freeAtStart;
        }

        long start() {
            return span.window().from();
        }
    }

    /**
     * Sums the releases incrementally. A search asks about later and later times, so each answer continues from the
     * previous one.
     */
    private final class Cursor {
        private final Iterator<Map.Entry<Long, ResourceVector>> ahead =
                releases.entrySet().iterator();
        private Map.Entry<Long, ResourceVector> next = ahead.next();
        private ResourceVector unbooked = freeNow;
        private long time;

        /** The time must be before the last release. */
        ResourceVector moveTo(long later) {
            for (time = later; next.getKey() <= time; next = ahead.next()) {
                unbooked = unbooked.plus(next.getValue());
            }
            return unbooked;
        }
    }

    private final ResourceVector capacity;
    private final NavigableMap<Long, ResourceVector> releases = new TreeMap<>();
    private final List<Booking> bookings = new ArrayList<>();
    private @Nullable ReservationSegmentTree reserved;
    private ResourceVector freeNow;

    private @Nullable Cursor cursor;

    CapacityProfile(ResourceVector capacity) {
        this.capacity = capacity;
        freeNow = capacity;
    }

    public ResourceVector capacity() {
        return capacity;
    }

    /**
     * Returns the minimum that is free at any time in a window. It is negative if the capacity was lowered below what
     * running jobs use.
     */
    public ResourceVector freeDuring(TimeWindow window) {
        ResourceVector least = window.hasBegun() ? freeNow : freeAt(window.from());
        for (Booking booking : bookings) {
            if (window.contains(booking.start())) {
                least = least.min(booking.freeAtStart);
            }
        }
        return reserved == null ? least : reserved.minFreeDuring(least, window);
    }

    /**
     * Returns the numbers of the top jobs, and of the first reservation, that would be left with too little by a claim.
     */
    LongStream jobsDelayedBy(ResourceVector claim, TimeWindow window) {
        return LongStream.concat(
                bookings.stream()
                        .filter(booking -> window.contains(booking.start()) && !booking.freeAtStart.covers(claim))
                        .mapToLong(booking -> booking.span.job()),
                reserved == null ? LongStream.empty() : reserved.firstDelayedBy(claim, window).stream());
    }

    boolean isBooked() {
        return !bookings.isEmpty();
    }

    boolean isReserved() {
        return reserved != null;
    }

    /** Returns when a top job or a reservation next starts here, or Long.MAX_VALUE if none does. */
    long firstStartFrom(long time) {
        return bookings.stream()
                .mapToLong(Booking::start)
                .filter(start -> start >= time)
                .reduce(reserved == null ? Long.MAX_VALUE : reserved.firstStartFrom(time), Math::min);
    }

    /** Sets the future occurrences of reservations. This must be called before any span is added. */
    void setReservations(List<ReservationSegmentTree.OccurrenceClaim> claims) {
        reserved = new ReservationSegmentTree(capacity, claims);
    }

    /** Adds a span if the sign is 1, and takes it away if it is -1. */
    void applySpan(TimelineSpan span, ResourceVector amounts, int sign) {
        TimeWindow window = span.window();
        if (reserved != null) {
            reserved.take(window, amounts.times(sign));
        }
        for (Booking booking : bookings) {
            if (window.contains(booking.start())) {
                booking.freeAtStart = booking.freeAtStart.plus(amounts, -sign);
            }
        }
        if (window.hasBegun()) {
            applyRunning(window.until(), amounts, sign);
        } else if (sign > 0) {
            bookings.add(new Booking(span, amounts, freeAt(window.from()).minus(amounts)));
        } else {
            bookings.removeIf(booking -> booking.span.equals(span));
        }
    }

    private void applyRunning(long until, ResourceVector amounts, int sign) {
        freeNow = freeNow.plus(amounts, -sign);
        releases.compute(until, (time, before) -> {
            ResourceVector released = before == null ? amounts : before.plus(amounts, sign);
            return released.isZero() ? null : released;
        });
        cursor = null;
    }

    private ResourceVector freeAt(long time) {
        ResourceVector free =
                reserved == null ? unbookedAt(time) : unbookedAt(time).minus(reserved.reservedAt(time));
        for (Booking booking : bookings) {
            if (booking.span.window().contains(time)) {
                free = free.minus(booking.amounts);
            }
        }
        return free;
    }

    private ResourceVector unbookedAt(long time) {
        if (releases.isEmpty() || releases.lastKey() <= time) {
            return capacity;
        }
        if (cursor == null || time < cursor.time) {
            cursor = new Cursor();
        }
        return cursor.moveTo(time);
    }
}
