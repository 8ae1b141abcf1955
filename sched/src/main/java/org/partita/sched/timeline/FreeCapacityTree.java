package org.partita.sched.timeline;

import java.util.Arrays;
import java.util.BitSet;
import org.partita.core.resource.BuiltInResources;

/**
 * Finds the next node that has enough free without visiting the full ones. It is a segment tree in which each entry
 * holds, for each resource, the maximum that any node below it has free.
 *
 * <p>Those maxima come from different nodes, so if some nodes were out of CPUs and the rest out of memory, every entry
 * would seem to have room. Each entry therefore has a second set of maxima, taken only from the nodes that have a CPU
 * free.
 */
public final class FreeCapacityTree {
    private final int leaves;
    private final int width;
    private final int cpuDimension;
    private final long[] maxima;

    FreeCapacityTree(int nodes, ResourceDimensions dimensions) {
        leaves = Integer.highestOneBit(Math.max(1, nodes)) * 2;
        width = dimensions.zero().size();
        cpuDimension = dimensions.indexOf(BuiltInResources.NCPUS);
        maxima = new long[cell(2 * leaves, 0)];
    }

    private FreeCapacityTree(FreeCapacityTree other) {
        leaves = other.leaves;
        width = other.width;
        cpuDimension = other.cpuDimension;
        maxima = other.maxima.clone();
    }

    public FreeCapacityTree copy() {
        return new FreeCapacityTree(this);
    }

    /** Returns a tree of the same size in which every node has unlimited resources free. */
    public FreeCapacityTree unlimitedCopy() {
        FreeCapacityTree unlimited = copy();
        Arrays.fill(unlimited.maxima, Long.MAX_VALUE);
        return unlimited;
    }

    public void set(int node, ResourceVector free) {
        for (int dimension = 0; dimension < width; dimension++) {
            long value = Math.max(0, free.get(dimension));
            set(node, dimension, value);
            set(node, width + dimension, free.get(cpuDimension) > 0 ? value : 0);
        }
    }

    /** Returns the first node in the set, at or after this index, that has this much free; or -1. */
    public int next(BitSet scope, int from, ResourceVector need) {
        int inScope = scope.nextSetBit(from);
        while (inScope >= 0) {
            int withRoom = next(inScope, need);
            if (withRoom < 0 || scope.get(withRoom)) {
                return withRoom;
            }
            inScope = scope.nextSetBit(withRoom);
        }
        return -1;
    }

    private void set(int node, int column, long ofNode) {
        long value = ofNode;
        for (int at = leaves + node; at > 0 && maxima[cell(at, column)] != value; at /= 2) {
            maxima[cell(at, column)] = value;
            value = Math.max(value, maxima[cell(at ^ 1, column)]);
        }
    }

    private int next(int from, ResourceVector need) {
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

    private boolean covers(int at, ResourceVector need) {
        int first = cell(at, need.get(cpuDimension) > 0 ? width : 0);
        for (int dimension = 0; dimension < width; dimension++) {
            if (maxima[first + dimension] < need.get(dimension)) {
                return false;
            }
        }
        return true;
    }

    private int cell(int at, int column) {
        return at * 2 * width + column;
    }
}
