package org.partita.sched.place;

import java.util.BitSet;
import java.util.List;
import org.partita.core.value.Resources;
import org.partita.sched.timeline.ResourceVector;

/**
 * The identical chunks of one job.
 *
 * @param taken the consumable resources of each chunk
 * @param need the same as a vector in the node index's dimensions, with one sharing unit
 * @param matched the non-consumable resources that each chunk's node must offer
 * @param matchingNodes the nodes that offer them
 * @param ranges the positions of these chunks in the select
 */
public record ChunkGroup(
        int count,
        Resources taken,
        ResourceVector need,
        Resources matched,
        BitSet matchingNodes,
        List<SelectRange> ranges) {
    /** A run of consecutive chunks in the select. */
    public record SelectRange(int first, int count) {}
}
