package org.partita.sched.simulate;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.Ledger;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/**
 * All that a simulation starts from.
 *
 * @param cluster the server, queues, nodes, schedulers and books. Every scheduler in it takes part
 * @param zone that of prime time and dedicated time
 * @param from the first instant; a job that was submitted earlier arrives then
 * @param tasks in the order of submission, with rising ids
 */
public record Scenario(List<Change> cluster, ZoneId zone, long from, List<Task> tasks) {
    /** The same, after a change to one scheduler's settings. */
    public Scenario with(String sched, Amendment amendment) {
        ClusterState state = state();
        tasks.stream()
                .filter(task -> !task.job().isPending())
                .forEach(task -> state.apply(new Change.PutJob(task.job())));
        Sched before = state.sched(sched).orElseThrow();
        Sched after = amendment.applyTo(before, state.catalog());
        List<Change> changed = new ArrayList<>(cluster);
        changed.addAll(Ledger.carryOver(state, before, after, from));
        changed.add(new Change.Put(after));
        return new Scenario(changed, zone, from, tasks);
    }

    /** The cluster without its jobs. */
    public ClusterState state() {
        ClusterState state = new ClusterState();
        cluster.forEach(state::apply);
        return state;
    }
}
