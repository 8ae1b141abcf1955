package org.partita.sched.view;

import java.util.HashMap;
import java.util.Map;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;

/** Where arrays stand among the jobs of equal priority, if each goes to the back when it starts a subjob. */
public final class ArrayTurns {
    /**
     * A place in the order of submission.
     *
     * @param turn 0 for the job of that rank; those that were sent behind it follow, by this
     */
    public record Spot(long rank, long turn) implements Comparable<Spot> {
        @Override
        public int compareTo(Spot other) {
            return rank != other.rank ? Long.compare(rank, other.rank) : Long.compare(turn, other.turn);
        }
    }

    private final Map<Long, Spot> spots = new HashMap<>();
    private Spot back = new Spot(0, 0);

    public Spot spotOf(Job job) {
        Spot moved = job.isSubjob() ? spots.get(JobIds.numberOf(job.id())) : null;
        return moved == null ? new Spot(job.rank(), 0) : moved;
    }

    public void started(Job job, ClusterState state) {
        if (job.isSubjob() && state.job(JobIds.numberOf(job.id())).isPresent()) {
            back = new Spot(Math.max(back.rank(), state.lastNumber()), back.turn() + 1);
            spots.put(JobIds.numberOf(job.id()), back);
        }
    }

    public ArrayTurns copy() {
        ArrayTurns copy = new ArrayTurns();
        copy.spots.putAll(spots);
        copy.back = back;
        return copy;
    }

    void forget(long array) {
        spots.remove(array);
    }
}
