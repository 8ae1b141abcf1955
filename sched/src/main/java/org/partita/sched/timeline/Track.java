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
 * What one node, host or pool has free over time. Spans that have begun only ever give back, so the tightest moment of
 * a window is its start or the start of a booking within it, and each booking keeps what is free at its own start.
 */
public final class Track {
    private static final class Booking {
        final Span span;
        final Amounts amounts;
        Amounts freeAtStart;

        Booking(Span span, Amounts amounts, Amounts freeAtStart) {
            this.span = span;
            this.amounts = amounts;
            this.freeAtStart = freeAtStart;
        }

        long start() {
            return span.window().from();
        }
    }

    /** A search asks about later and later times, so each answer starts from the one before. */
    private final class Cursor {
        private final Iterator<Map.Entry<Long, Amounts>> ahead =
                releases.entrySet().iterator();
        private Map.Entry<Long, Amounts> next = ahead.next();
        private Amounts unbooked = freeNow;
        private long time;

        /** Takes a time before the last release. */
        Amounts moveTo(long later) {
            for (time = later; next.getKey() <= time; next = ahead.next()) {
                unbooked = unbooked.plus(next.getValue());
            }
            return unbooked;
        }
    }

    private final Amounts capacity;
    private final NavigableMap<Long, Amounts> releases = new TreeMap<>();
    private final List<Booking> bookings = new ArrayList<>();
    private @Nullable ReservedSteps reserved;
    private Amounts freeNow;

    private @Nullable Cursor cursor;

    Track(Amounts capacity) {
        this.capacity = capacity;
        freeNow = capacity;
    }

    public Amounts capacity() {
        return capacity;
    }

    /** The least that is free at any time in a window. It is negative where an offer was lowered under running jobs. */
    public Amounts freeDuring(Window window) {
        Amounts least = window.hasBegun() ? freeNow : freeAt(window.from());
        for (Booking booking : bookings) {
            if (window.contains(booking.start())) {
                least = least.min(booking.freeAtStart);
            }
        }
        return reserved == null ? least : reserved.lower(least, window);
    }

    /** The numbers of the top jobs, and of the first reservation, that a claim would leave too little. */
    LongStream jobsDelayedBy(Amounts claim, Window window) {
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

    /** When a top job or a reservation next starts on it; Long.MAX_VALUE if none does. */
    long firstStartFrom(long time) {
        return bookings.stream()
                .mapToLong(Booking::start)
                .filter(start -> start >= time)
                .reduce(reserved == null ? Long.MAX_VALUE : reserved.firstStartFrom(time), Math::min);
    }

    /** Comes before any span. */
    void reserve(List<ReservedSteps.Hold> holds) {
        reserved = new ReservedSteps(capacity, holds);
    }

    /** Adds a span if the sign is 1, and takes it away if it is -1. */
    void count(Span span, Amounts amounts, int sign) {
        Window window = span.window();
        if (reserved != null) {
            reserved.take(window, amounts.times(sign));
        }
        for (Booking booking : bookings) {
            if (window.contains(booking.start())) {
                booking.freeAtStart = booking.freeAtStart.plus(amounts, -sign);
            }
        }
        if (window.hasBegun()) {
            hold(window.until(), amounts, sign);
        } else if (sign > 0) {
            bookings.add(new Booking(span, amounts, freeAt(window.from()).minus(amounts)));
        } else {
            bookings.removeIf(booking -> booking.span.equals(span));
        }
    }

    private void hold(long until, Amounts amounts, int sign) {
        freeNow = freeNow.plus(amounts, -sign);
        releases.compute(until, (time, before) -> {
            Amounts released = before == null ? amounts : before.plus(amounts, sign);
            return released.isZero() ? null : released;
        });
        cursor = null;
    }

    private Amounts freeAt(long time) {
        Amounts free = reserved == null ? unbookedAt(time) : unbookedAt(time).minus(reserved.heldAt(time));
        for (Booking booking : bookings) {
            if (booking.span.window().contains(time)) {
                free = free.minus(booking.amounts);
            }
        }
        return free;
    }

    private Amounts unbookedAt(long time) {
        if (releases.isEmpty() || releases.lastKey() <= time) {
            return capacity;
        }
        if (cursor == null || time < cursor.time) {
            cursor = new Cursor();
        }
        return cursor.moveTo(time);
    }
}
