package org.partita.sched.order;

/**
 * A job's standing in preempt_prio. A job may preempt those that sort after it.
 *
 * @param expressPriority its queue's Priority, on the levels of express queues; else 0
 */
public record Level(int index, long expressPriority) implements Comparable<Level> {
    public static final Level ABOVE_ALL = new Level(-1, 0);

    static final Level ONLY = new Level(0, 0);

    @Override
    public int compareTo(Level other) {
        return index != other.index
                ? Integer.compare(index, other.index)
                : Long.compare(other.expressPriority, expressPriority);
    }

    public boolean isAbove(Level other) {
        return compareTo(other) < 0;
    }
}
