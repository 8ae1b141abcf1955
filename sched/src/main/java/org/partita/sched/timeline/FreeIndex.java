package org.partita.sched.timeline;

import java.util.BitSet;

/**
 * Finds the next node that has enough free without looking at the full ones. It is a binary tree in which each
 * entry holds the most of each resource that any node below it has free.
 */
public final class FreeIndex {
    private final int leaves;
    private final int width;
    private final long[] most;

    FreeIndex(int nodes, int width) {
        this.width = width;
        leaves = Integer.highestOneBit(Math.max(1, nodes)) * 2;
        most = new long[2 * leaves * width];
    }

    private FreeIndex(FreeIndex other) {
        leaves = other.leaves;
        width = other.width;
        most = other.most.clone();
    }

    public FreeIndex copy() {
        return new FreeIndex(this);
    }

    public void set(int node, Amounts free) {
        for (int dimension = 0; dimension < width; dimension++) {
            long value = Math.max(0, free.get(dimension));
            for (int at = leaves + node; at > 0 && most[at * width + dimension] != value; at /= 2) {
                most[at * width + dimension] = value;
                value = Math.max(value, most[(at ^ 1) * width + dimension]);
            }
        }
    }

    /** The first node of a scope, from this one on, that has this much free; or -1. */
    public int next(BitSet scope, int from, Amounts need) {
        int inScope = scope.nextSetBit(from);
        while (inScope >= 0) {
            int roomy = next(inScope, need);
            if (roomy < 0 || scope.get(roomy)) {
                return roomy;
            }
            inScope = scope.nextSetBit(roomy);
        }
        return -1;
    }

    private int next(int from, Amounts need) {
        int at = leaves + from;
        while (at > 0) {
            if (!covers(at, need)) {
                int firstLeftChildAbove = at >> Integer.numberOfTrailingZeros(~at);
                at = firstLeftChildAbove == 0 ? 0 : firstLeftChildAbove + 1;
            } else if (at < leaves) {
                at *= 2;
            } else {
                return at - leaves;
            }
        }
        return -1;
    }

    private boolean covers(int at, Amounts need) {
        for (int dimension = 0; dimension < width; dimension++) {
            if (most[at * width + dimension] < need.get(dimension)) {
                return false;
            }
        }
        return true;
    }
}
