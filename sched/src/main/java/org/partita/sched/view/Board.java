package org.partita.sched.view;

import java.util.List;
import java.util.Map;
import org.partita.core.cluster.Sched;
import org.partita.core.state.ClusterState;
import org.partita.sched.policy.Policy;
import org.partita.sched.timeline.Timeline;

/**
 * What a pass works on.
 *
 * @param lines the classes of waiting jobs that this scheduler serves
 * @param lastServed for each queue, a number that grows with how lately one of its jobs started
 * @param steadyUntil when the passing of time alone next changes what can start; Long.MAX_VALUE if never
 */
public record Board(
        ClusterState state,
        Sched sched,
        Policy policy,
        Timeline timeline,
        Asks asks,
        List<Line> lines,
        Map<String, Long> lastServed,
        long now,
        long steadyUntil) {

    /** How many jobs are in line. */
    public int waiting() {
        return lines.stream().mapToInt(line -> line.jobs().size()).sum();
    }
}
