package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;

/** A set of array indices. It is kept as ascending ranges, so its memory does not grow with the number of indices. */
public final class ArrayIndices {
    public static final ArrayIndices NONE = new ArrayIndices(List.of());

    private static final Pattern RANGE =
            Pattern.compile("(\\d{1,10})(?:\\s*-\\s*(\\d{1,10})(?:\\s*:\\s*(\\d{1,10}))?)?");

    private record Range(int first, int size, int step) {
        int last() {
            return first + (size - 1) * step;
        }

        boolean contains(int index) {
            return index >= first && index <= last() && (index - first) % step == 0;
        }

        IntStream stream() {
            return IntStream.range(0, size).map(position -> first + position * step);
        }

        String text() {
            return first + (size == 1 ? "" : "-" + last() + (step == 1 ? "" : ":" + step));
        }
    }

    private final List<Range> ranges;
    private final int size;

    private ArrayIndices(List<Range> ranges) {
        this.ranges = ranges;
        size = ranges.stream().mapToInt(Range::size).sum();
    }

    /** Parses user input: X, X-Y or X-Y:STEP, separated by commas, in any order. */
    public static ArrayIndices parse(String text) {
        String[] items = text.split(",", InputLimit.ARRAY_RANGES.max() + 1);
        InputLimit.ARRAY_RANGES.check(items.length);
        List<Range> ranges = Stream.of(items).map(ArrayIndices::parseRange).toList();
        InputLimit.ARRAY_SIZE.check(ranges.stream().mapToLong(Range::size).sum());
        boolean apart = IntStream.range(1, ranges.size())
                .allMatch(i -> ranges.get(i - 1).last() < ranges.get(i).first());
        if (apart) {
            return new ArrayIndices(ranges);
        }
        ArrayIndices merged =
                of(ranges.stream().flatMapToInt(Range::stream).sorted().distinct());
        InputLimit.ARRAY_RANGES.check(merged.ranges.size());
        return merged;
    }

    public static ArrayIndices single(int index) {
        return new ArrayIndices(List.of(new Range(index, 1, 1)));
    }

    /** The indices must be in ascending order. */
    public static ArrayIndices of(IntStream ascending) {
        List<Range> ranges = new ArrayList<>();
        int[] all = ascending.toArray();
        int from = 0;
        while (from < all.length) {
            int step = from + 1 < all.length ? all[from + 1] - all[from] : 1;
            int to = from + 1;
            while (to < all.length && all[to] - all[to - 1] == step) {
                to++;
            }
            Range range =
                    step > 1 && to - from == 2 ? new Range(all[from], 1, 1) : new Range(all[from], to - from, step);
            ranges.add(range);
            from += range.size();
        }
        return new ArrayIndices(ranges);
    }

    /**
     * Applies no limit on the number of ranges, since deletions may have split a stored set into more than a user may
     * write.
     */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static ArrayIndices parseStored(String text) {
        return text.isEmpty()
                ? NONE
                : new ArrayIndices(Stream.of(text.split(",", -1))
                        .map(ArrayIndices::parseRange)
                        .toList());
    }

    public int size() {
        return size;
    }

    public int rangeCount() {
        return ranges.size();
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int first() {
        return ranges.get(0).first();
    }

    public boolean contains(int index) {
        return rangeOf(index) >= 0;
    }

    public IntStream stream() {
        return ranges.stream().flatMapToInt(Range::stream);
    }

    /** Unlike the iterator of {@link #stream}, this one computes one index at a time. */
    public PrimitiveIterator.OfInt iterator() {
        return new PrimitiveIterator.OfInt() {
            private int range;
            private int position;

            @Override
            public boolean hasNext() {
                return range < ranges.size();
            }

            @Override
            public int nextInt() {
                Range present = ranges.get(range);
                int index = present.first() + position * present.step();
                position = (position + 1) % present.size();
                range += position == 0 ? 1 : 0;
                return index;
            }
        };
    }

    public ArrayIndices without(int index) {
        int at = rangeOf(index);
        if (at < 0) {
            return this;
        }
        Range cut = ranges.get(at);
        int before = (index - cut.first()) / cut.step();
        List<Range> rest = new ArrayList<>(ranges);
        rest.remove(at);
        rest.addAll(
                at,
                Stream.of(
                                new Range(cut.first(), before, cut.step()),
                                new Range(index + cut.step(), cut.size() - before - 1, cut.step()))
                        .filter(part -> part.size() > 0)
                        .toList());
        return new ArrayIndices(rest);
    }

    public ArrayIndices minus(ArrayIndices other) {
        return other.size == 1 ? without(other.first()) : of(stream().filter(index -> !other.contains(index)));
    }

    @JsonValue
    public String text() {
        return ranges.stream().map(Range::text).collect(Collectors.joining(","));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayIndices indices && text().equals(indices.text());
    }

    @Override
    public int hashCode() {
        return text().hashCode();
    }

    @Override
    public String toString() {
        return text();
    }

    private int rangeOf(int index) {
        int found = Collections.binarySearch(ranges, new Range(index, 1, 1), Comparator.comparingInt(Range::first));
        int at = found >= 0 ? found : -found - 2;
        return at >= 0 && ranges.get(at).contains(index) ? at : -1;
    }

    private static Range parseRange(String text) {
        Matcher parts = RANGE.matcher(text.strip());
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected X-Y[:STEP], or a list such as 3,7,20-21");
        }
        long first = Long.parseLong(parts.group(1));
        long last = parts.group(2) == null ? first : Long.parseLong(parts.group(2));
        long step = parts.group(3) == null ? 1 : Long.parseLong(parts.group(3));
        if (last < first || step == 0) {
            throw ErrorCode.BAD_VALUE.because("a range must rise, by a step of at least 1");
        }
        InputLimit.ARRAY_INDEX.check(last);
        int size = (int) ((last - first) / step + 1);
        return new Range((int) first, size, size == 1 ? 1 : (int) step);
    }
}
