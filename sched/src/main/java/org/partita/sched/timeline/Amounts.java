package org.partita.sched.timeline;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An amount of each resource of some {@link Dimensions}. It is immutable. */
public final class Amounts {
    private final long[] values;

    Amounts(long... values) {
        this.values = values;
    }

    public int size() {
        return values.length;
    }

    public long get(int dimension) {
        return values[dimension];
    }

    public Amounts plus(Amounts other) {
        return plus(other, 1);
    }

    public Amounts minus(Amounts other) {
        return plus(other, -1);
    }

    public Amounts times(int factor) {
        return plus(this, factor - 1);
    }

    Amounts plus(Amounts other, int factor) {
        long[] sum = new long[values.length];
        for (int i = 0; i < sum.length; i++) {
            sum[i] = values[i] + factor * other.values[i];
        }
        return new Amounts(sum);
    }

    /** A sum for totals over many nodes: a debt counts as nothing, and what would overflow stays at the top. */
    public Amounts pooledWith(Amounts other) {
        long[] sum = new long[values.length];
        for (int i = 0; i < sum.length; i++) {
            long exact = Math.max(0, values[i]) + Math.max(0, other.values[i]);
            sum[i] = exact < 0 ? Long.MAX_VALUE : exact;
        }
        return new Amounts(sum);
    }

    public Amounts min(Amounts other) {
        long[] least = new long[values.length];
        for (int i = 0; i < least.length; i++) {
            least[i] = Math.min(values[i], other.values[i]);
        }
        return new Amounts(least);
    }

    /** Asking for none of a resource succeeds even where more of it is in use than is offered. */
    public boolean covers(Amounts need) {
        return timesCovering(need, 1) == 1;
    }

    /** How many of these needs it covers together, counting no further than {@code most}. */
    public int timesCovering(Amounts need, int most) {
        long times = most;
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

    boolean hasDebt() {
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
        return other instanceof Amounts amounts && Arrays.equals(values, amounts.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }
}
