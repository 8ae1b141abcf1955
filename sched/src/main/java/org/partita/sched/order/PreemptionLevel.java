package org.partita.sched.order;

/**
 * A job's level in preempt_prio. A job may preempt the jobs whose level sorts after its own.
 *
 * @param expressPriority the Priority of the job's queue on an express queue level, else 0
 */
public record PreemptionLevel(int index, long expressPriority) implements Comparable<PreemptionLevel> {
    public static final PreemptionLevel ABOVE_ALL = new PreemptionLevel(-1, 0);

    static final PreemptionLevel SINGLE_LEVEL = new PreemptionLevel(0, 0);

    @Override
    public int compareTo(PreemptionLevel other) {
        return index != other.index
                ? Integer.compare(index, other.index)
                : Long.compare(other.expressPriority, expressPriority);
    }

    public boolean isAbove(PreemptionLevel other) {
        return compareTo(other) < 0;
    }
}
