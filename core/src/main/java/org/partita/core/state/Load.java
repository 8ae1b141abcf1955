package org.partita.core.state;

import java.util.BitSet;
import java.util.Collections;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.partita.core.job.Placement;
import org.partita.core.value.Resources;

/** What running jobs hold on one node or one host. Only {@link ClusterState} changes it. */
public final class Load {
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

    /** Whether any job is there that is not suspended. */
    public boolean isInUse() {
        return runningParts > 0;
    }

    /** Whether a job has all of it to itself. */
    public boolean isExclusive() {
        return exclusiveParts > 0;
    }

    /** The lowest exec_host number from this one on that no running chunk has. */
    public int freeSlot(int from) {
        return slots.nextClearBit(from);
    }

    /** Higher the later a job has left it; 0 if none has since this state was loaded. */
    public long lastRelease() {
        return lastRelease;
    }

    void released(long serial) {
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
