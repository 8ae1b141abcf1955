package org.partita.core.state;

import java.util.BitSet;
import java.util.Collections;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.partita.core.job.Placement;
import org.partita.core.value.Resources;

/** The jobs on one node or one host, and the resources assigned to them. Only {@link ClusterState} changes it. */
public final class NodeLoad {
    private final NavigableSet<Long> jobs = new TreeSet<>();
    private final BitSet slots = new BitSet();
    private Resources assigned = Resources.NONE;
    private int exclusiveParts;
    private int runningParts;
    private long lastRelease;

    public Resources assigned() {
        return assigned;
    }

    public Set<Long> jobs() {
        return Collections.unmodifiableSet(jobs);
    }

    public boolean isIdle() {
        return jobs.isEmpty();
    }

    /** Whether it has any job that is not suspended. */
    public boolean isInUse() {
        return runningParts > 0;
    }

    /** Whether a job has it exclusively. */
    public boolean isExclusive() {
        return exclusiveParts > 0;
    }

    /** The lowest exec_host slot, from the given one on, that no running chunk has. */
    public int nextFreeSlot(int from) {
        return slots.nextClearBit(from);
    }

    /** A serial number that is higher the more recently a job has left; 0 if none has since this state was loaded. */
    public long lastRelease() {
        return lastRelease;
    }

    void noteRelease(long serial) {
        lastRelease = serial;
    }

    void count(long job, Placement.Part part, boolean running, boolean exclusive, int sign) {
        runningParts += running ? sign : 0;
        assigned = assigned.plus(part.taken(), sign);
        exclusiveParts += exclusive ? sign : 0;
        slots.set(part.slot(), sign > 0);
        if (sign > 0) {
            jobs.add(job);
        } else {
            jobs.remove(job);
        }
    }
}
