package org.partita.sched.view;

import java.util.HashMap;
import java.util.Map;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;

/**
 * Implements interleave_arrays. It tracks each array's position among the jobs of equal priority, moving an array to
 * the back whenever it starts a subjob.
 */
public final class ArrayInterleaving {
    /**
     * A position in the order of submission.
     *
     * @param sequence 0 for the job that has this rank; the arrays that were moved behind that job follow in order of
     *     this number
     */
    public record Position(long rank, long sequence) implements Comparable<Position> {
        @Override
        public int compareTo(Position other) {
            return rank != other.rank ? Long.compare(rank, other.rank) : Long.compare(sequence, other.sequence);
        }
    }

    private final Map<Long, Position> positions = new HashMap<>();
    private Position lastPosition = new Position(0, 0);

    public Position positionOf(Job job) {
        Position moved = job.isSubjob() ? positions.get(JobIds.numberOf(job.id())) : null;
        return moved == null ? new Position(job.rank(), 0) : moved;
    }

    public void recordStart(Job job, ClusterState state) {
        if (job.isSubjob() && state.job(JobIds.numberOf(job.id())).isPresent()) {
            lastPosition =
                    new Position(Math.max(lastPosition.rank(), state.maxJobNumber()), lastPosition.sequence() + 1);
            positions.put(JobIds.numberOf(job.id()), lastPosition);
        }
    }

    public ArrayInterleaving copy() {
        ArrayInterleaving copy = new ArrayInterleaving();
        copy.positions.putAll(positions);
        copy.lastPosition = lastPosition;
        return copy;
    }

    void forget(long array) {
        positions.remove(array);
    }
}
