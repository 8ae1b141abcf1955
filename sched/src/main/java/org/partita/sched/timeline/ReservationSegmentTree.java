package org.partita.sched.timeline;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * The future occurrences of reservations on one capacity profile.
 *
 * <p>There can be thousands, so what is free at their starts is kept in a segment tree. Each entry holds the minimum
 * over the starts below it, and the amount that was subtracted from all of them together.
 */
final class ReservationSegmentTree {
    /** What one occurrence takes. */
    record OccurrenceClaim(long reservation, TimeWindow window, ResourceVector amounts) {}

    private final NavigableMap<Long, ResourceVector> reservedByTime = new TreeMap<>();
    private final ResourceVector zero;
    private final long[] starts;
    private final long[] reservations;
    private final ResourceVector[] minFree;
    private final ResourceVector[] taken;

    ReservationSegmentTree(ResourceVector capacity, List<OccurrenceClaim> claims) {
        zero = capacity.minus(capacity);
        NavigableMap<Long, Long> starting = new TreeMap<>();
        for (OccurrenceClaim claim : claims) {
            starting.putIfAbsent(claim.window().from(), claim.reservation());
            reservedByTime.merge(claim.window().from(), claim.amounts(), ResourceVector::plus);
            reservedByTime.merge(claim.window().until(), zero.minus(claim.amounts()), ResourceVector::plus);
        }
        ResourceVector sum = zero;
        for (Map.Entry<Long, ResourceVector> step : reservedByTime.entrySet()) {
            sum = sum.plus(step.getValue());
            step.setValue(sum);
        }
        starts = starting.keySet().stream().mapToLong(Long::longValue).toArray();
        reservations = starting.values().stream().mapToLong(Long::longValue).toArray();
        minFree = new ResourceVector[4 * Integer.highestOneBit(starts.length)];
        taken = new ResourceVector[minFree.length];
        Arrays.fill(taken, zero);
        build(root(), capacity);
    }

    /** An entry of the tree, and the starts below it. */
    private record Range(int entry, int from, int to) {
        boolean isLeaf() {
            return to - from == 1;
        }

        Range left() {
            return new Range(2 * entry, from, (from + to) / 2);
        }

        Range right() {
            return new Range(2 * entry + 1, (from + to) / 2, to);
        }
    }

    ResourceVector reservedAt(long time) {
        Map.Entry<Long, ResourceVector> step = reservedByTime.floorEntry(time);
        return step == null ? zero : step.getValue();
    }

    /** Returns the first start at or after a time, or Long.MAX_VALUE if there is none. */
    long firstStartFrom(long time) {
        int found = Arrays.binarySearch(starts, time);
        int at = found >= 0 ? found : -found - 1;
        return at < starts.length ? starts[at] : Long.MAX_VALUE;
    }

    /** Returns the minimum of the given amounts and what is free at each start within a window. */
    ResourceVector minFreeDuring(ResourceVector free, TimeWindow window) {
        return minFreeDuring(root(), zero, free, window);
    }

    /** Subtracts a span's amounts at each start within its window. */
    void take(TimeWindow window, ResourceVector amounts) {
        take(root(), window, amounts);
    }

    /** Returns the first reservation within a window at whose start too little is free for a claim. */
    OptionalLong firstDelayedBy(ResourceVector claim, TimeWindow window) {
        int first = firstLacking(root(), zero, claim, window);
        return first < 0 ? OptionalLong.empty() : OptionalLong.of(reservations[first]);
    }

    private Range root() {
        return new Range(1, 0, starts.length);
    }

    private void build(Range range, ResourceVector capacity) {
        if (range.isLeaf()) {
            minFree[range.entry()] = capacity.minus(reservedAt(starts[range.from()]));
        } else {
            build(range.left(), capacity);
            build(range.right(), capacity);
            recompute(range);
        }
    }

    private ResourceVector minFreeDuring(
            Range range, ResourceVector takenAbove, ResourceVector free, TimeWindow window) {
        if (isOutside(range, window)) {
            return free;
        }
        if (isWithin(range, window)) {
            return free.min(minFree[range.entry()].minus(takenAbove));
        }
        ResourceVector takenHere = takenAbove.plus(taken[range.entry()]);
        return minFreeDuring(range.right(), takenHere, minFreeDuring(range.left(), takenHere, free, window), window);
    }

    private void take(Range range, TimeWindow window, ResourceVector amounts) {
        if (isWithin(range, window)) {
            minFree[range.entry()] = minFree[range.entry()].minus(amounts);
            taken[range.entry()] = taken[range.entry()].plus(amounts);
        } else if (!isOutside(range, window)) {
            take(range.left(), window, amounts);
            take(range.right(), window, amounts);
            recompute(range);
        }
    }

    private int firstLacking(Range range, ResourceVector takenAbove, ResourceVector claim, TimeWindow window) {
        if (isOutside(range, window) || minFree[range.entry()].minus(takenAbove).covers(claim)) {
            return -1;
        }
        if (range.isLeaf()) {
            return range.from();
        }
        ResourceVector takenHere = takenAbove.plus(taken[range.entry()]);
        int left = firstLacking(range.left(), takenHere, claim, window);
        return left >= 0 ? left : firstLacking(range.right(), takenHere, claim, window);
    }

    private void recompute(Range range) {
        minFree[range.entry()] = minFree[range.left().entry()]
                .min(minFree[range.right().entry()])
                .minus(taken[range.entry()]);
    }

    private boolean isOutside(Range range, TimeWindow window) {
        return starts[range.to() - 1] < window.from() || starts[range.from()] >= window.until();
    }

    private boolean isWithin(Range range, TimeWindow window) {
        return window.contains(starts[range.from()]) && window.contains(starts[range.to() - 1]);
    }
}
