package org.partita.sched.timeline;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable vector with one amount for each resource of some {@link ResourceDimensions}. */
public final class ResourceVector {
    private final long[] values;

    ResourceVector(long... values) {
        this.values = values;
    }

    public int size() {
        return values.length;
    }

    public long get(int dimension) {
        return values[dimension];
    }

    public ResourceVector plus(ResourceVector other) {
        return plus(other, 1);
    }

    public ResourceVector minus(ResourceVector other) {
        return plus(other, -1);
    }

    public ResourceVector times(int factor) {
        return plus(this, factor - 1);
    }

    ResourceVector plus(ResourceVector other, int factor) {
        long[] sum = new long[values.length];
        for (int i = 0; i < sum.length; i++) {
            sum[i] = values[i] + factor * other.values[i];
        }
        return new ResourceVector(sum);
    }

    /**
     * Adds for totals over many nodes: a negative amount counts as zero, and an overflow saturates at Long.MAX_VALUE.
     */
    public ResourceVector saturatingPlus(ResourceVector other) {
        long[] sum = new long[values.length];
        for (int i = 0; i < sum.length; i++) {
            long exact = Math.max(0, values[i]) + Math.max(0, other.values[i]);
            sum[i] = exact < 0 ? Long.MAX_VALUE : exact;
        }
        return new ResourceVector(sum);
    }

    public ResourceVector min(ResourceVector other) {
        long[] least = new long[values.length];
        for (int i = 0; i < least.length; i++) {
            least[i] = Math.min(values[i], other.values[i]);
        }
        return new ResourceVector(least);
    }

    /** A need of zero is always covered, even where more of that resource is in use than is offered. */
    public boolean covers(ResourceVector need) {
        return timesCovering(need, 1) == 1;
    }

    /** Returns how many times the need fits in these amounts, up to {@code max}. */
    public int timesCovering(ResourceVector need, int max) {
        long times = max;
        for (int i = 0; i < values.length; i++) {
            if (need.values[i] > 0) {
                if (need.values[i] > values[i]) {
                    return 0;
                }
                times = times == 1 ? 1 : Math.min(times, values[i] / need.values[i]);
            }
        }
        return (int) times;
    }

    boolean hasNegative() {
        return Arrays.stream(values).anyMatch(value -> value < 0);
    }

    boolean isZero() {
        for (long value : values) {
            if (value != 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResourceVector amounts && Arrays.equals(values, amounts.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }
}
