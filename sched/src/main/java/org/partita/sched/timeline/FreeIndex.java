package org.partita.sched.timeline;

import java.util.Arrays;
import java.util.BitSet;
import org.partita.core.resource.BuiltIn;

/**
 * Finds the next node that has enough free without looking at the full ones. It is a binary tree in which each entry
 * holds the most of each resource that any node below it has free.
 *
 * <p>Those maxima come from different nodes, so where some nodes are out of CPUs and the rest out of memory, every entry
 * would look roomy. Hence each entry has a second set, from just the nodes that have a CPU free.
 */
public final class FreeIndex {
    private final int leaves;
    private final int width;
    private final int cpus;
    private final long[] most;

    FreeIndex(int nodes, Dimensions dimensions) {
        leaves = Integer.highestOneBit(Math.max(1, nodes)) * 2;
        width = dimensions.nothing().size();
        cpus = dimensions.indexOf(BuiltIn.NCPUS);
        most = new long[cell(2 * leaves, 0)];
    }

    private FreeIndex(FreeIndex other) {
        leaves = other.leaves;
        width = other.width;
        cpus = other.cpus;
        most = other.most.clone();
    }

    public FreeIndex copy() {
        return new FreeIndex(this);
    }

    /** An index of the same size that promises everything. */
    public FreeIndex boundless() {
        FreeIndex boundless = copy();
        Arrays.fill(boundless.most, Long.MAX_VALUE);
        return boundless;
    }

    public void set(int node, Amounts free) {
        for (int dimension = 0; dimension < width; dimension++) {
            long value = Math.max(0, free.get(dimension));
            set(node, dimension, value);
            set(node, width + dimension, free.get(cpus) > 0 ? value : 0);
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

    private void set(int node, int column, long ofNode) {
        long value = ofNode;
        for (int at = leaves + node; at > 0 && most[cell(at, column)] != value; at /= 2) {
            most[cell(at, column)] = value;
            value = Math.max(value, most[cell(at ^ 1, column)]);
        }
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
        int first = cell(at, need.get(cpus) > 0 ? width : 0);
        for (int dimension = 0; dimension < width; dimension++) {
            if (most[first + dimension] < need.get(dimension)) {
                return false;
            }
        }
        return true;
    }

    private int cell(int at, int column) {
        return at * 2 * width + column;
    }
}
