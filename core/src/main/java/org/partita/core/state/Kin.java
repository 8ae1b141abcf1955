package org.partita.core.state;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;

/** The live members of each job: an array's subjobs. A job ends only after its members. Only {@link ClusterState} changes it. */
public final class Kin {
    private static final class Members {
        final NavigableSet<Long> live = new TreeSet<>();
        int active;
        int exiting;
    }

    private static final Members NONE = new Members();

    private final Map<Long, Members> byHead = new HashMap<>();

    public Set<Long> membersOf(long job) {
        return Collections.unmodifiableSet(byHead.getOrDefault(job, NONE).live);
    }

    /** How many of them are on nodes. */
    public int activeIn(long job) {
        return byHead.getOrDefault(job, NONE).active;
    }

    public int exitingIn(long job) {
        return byHead.getOrDefault(job, NONE).exiting;
    }

    void count(Job job, int sign) {
        job.head()
                .ifPresent(head -> byHead.compute(head, (id, known) -> {
                    Members members = known == null ? new Members() : known;
                    if (sign > 0) {
                        members.live.add(job.id());
                    } else {
                        members.live.remove(job.id());
                    }
                    members.active += job.activeRun().isPresent() ? sign : 0;
                    members.exiting += job.state() instanceof JobState.Exiting ? sign : 0;
                    return members.live.isEmpty() ? null : members;
                }));
    }
}
