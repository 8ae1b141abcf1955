package org.partita.sched.timeline;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * The occurrences of reservations that are to come on one track. There can be thousands, so what is free at their
 * starts is kept in a binary tree: each entry has the least of the starts below it, and what was taken from all of them.
 */
final class ReservedSteps {
    /** What one occurrence takes. */
    record Hold(long reservation, Window window, Amounts amounts) {}

    private final NavigableMap<Long, Amounts> held = new TreeMap<>();
    private final Amounts nothing;
    private final long[] starts;
    private final long[] reservations;
    private final Amounts[] least;
    private final Amounts[] taken;

    ReservedSteps(Amounts capacity, List<Hold> holds) {
        nothing = capacity.minus(capacity);
        NavigableMap<Long, Long> starting = new TreeMap<>();
        for (Hold hold : holds) {
            starting.putIfAbsent(hold.window().from(), hold.reservation());
            held.merge(hold.window().from(), hold.amounts(), Amounts::plus);
            held.merge(hold.window().until(), nothing.minus(hold.amounts()), Amounts::plus);
        }
        Amounts sum = nothing;
        for (Map.Entry<Long, Amounts> step : held.entrySet()) {
            sum = sum.plus(step.getValue());
            step.setValue(sum);
        }
        starts = starting.keySet().stream().mapToLong(Long::longValue).toArray();
        reservations = starting.values().stream().mapToLong(Long::longValue).toArray();
        least = new Amounts[4 * Integer.highestOneBit(starts.length)];
        taken = new Amounts[least.length];
        Arrays.fill(taken, nothing);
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

    Amounts heldAt(long time) {
        Map.Entry<Long, Amounts> step = held.floorEntry(time);
        return step == null ? nothing : step.getValue();
    }

    /** Long.MAX_VALUE if there is none. */
    long firstStartFrom(long time) {
        int found = Arrays.binarySearch(starts, time);
        int at = found >= 0 ? found : -found - 1;
        return at < starts.length ? starts[at] : Long.MAX_VALUE;
    }

    /** Lowers an amount to the least that is free at any start within a window. */
    Amounts lower(Amounts free, Window window) {
        return lower(root(), nothing, free, window);
    }

    /** Counts a span against each start within its window. */
    void take(Window window, Amounts amounts) {
        take(root(), window, amounts);
    }

    /** The reservation at whose start, within a window, a claim first has no room. */
    OptionalLong firstDelayedBy(Amounts claim, Window window) {
        int first = firstLacking(root(), nothing, claim, window);
        return first < 0 ? OptionalLong.empty() : OptionalLong.of(reservations[first]);
    }

    private Range root() {
        return new Range(1, 0, starts.length);
    }

    private void build(Range range, Amounts capacity) {
        if (range.isLeaf()) {
            least[range.entry()] = capacity.minus(heldAt(starts[range.from()]));
        } else {
            build(range.left(), capacity);
            build(range.right(), capacity);
            gather(range);
        }
    }

    private Amounts lower(Range range, Amounts takenAbove, Amounts free, Window window) {
        if (misses(range, window)) {
            return free;
        }
        if (liesWithin(range, window)) {
            return free.min(least[range.entry()].minus(takenAbove));
        }
        Amounts takenHere = takenAbove.plus(taken[range.entry()]);
        return lower(range.right(), takenHere, lower(range.left(), takenHere, free, window), window);
    }

    private void take(Range range, Window window, Amounts amounts) {
        if (liesWithin(range, window)) {
            least[range.entry()] = least[range.entry()].minus(amounts);
            taken[range.entry()] = taken[range.entry()].plus(amounts);
        } else if (!misses(range, window)) {
            take(range.left(), window, amounts);
            take(range.right(), window, amounts);
            gather(range);
        }
    }

    private int firstLacking(Range range, Amounts takenAbove, Amounts claim, Window window) {
        if (misses(range, window) || least[range.entry()].minus(takenAbove).covers(claim)) {
            return -1;
        }
        if (range.isLeaf()) {
            return range.from();
        }
        Amounts takenHere = takenAbove.plus(taken[range.entry()]);
        int left = firstLacking(range.left(), takenHere, claim, window);
        return left >= 0 ? left : firstLacking(range.right(), takenHere, claim, window);
    }

    private void gather(Range range) {
        least[range.entry()] =
                least[range.left().entry()].min(least[range.right().entry()]).minus(taken[range.entry()]);
    }

    private boolean misses(Range range, Window window) {
        return starts[range.to() - 1] < window.from() || starts[range.from()] >= window.until();
    }

    private boolean liesWithin(Range range, Window window) {
        return window.contains(starts[range.from()]) && window.contains(starts[range.to() - 1]);
    }
}
