package org.partita.sched.place;

import java.util.BitSet;
import java.util.List;
import org.partita.core.value.Resources;
import org.partita.sched.timeline.Amounts;

/**
 * The chunks of a job that are alike.
 *
 * @param taken what each uses up
 * @param need the same in the fleet's dimensions, with one seat
 * @param matched what each one's node must offer besides
 * @param scope the nodes that offer it
 * @param stretches where they stand in the select
 */
public record Term(int count, Resources taken, Amounts need, Resources matched, BitSet scope, List<Stretch> stretches) {
    /** Chunks that follow each other in the select. */
    public record Stretch(int first, int count) {}
}
