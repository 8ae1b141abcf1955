package org.partita.sched.simulate;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;

/**
 * The input of a simulation.
 *
 * @param cluster the server, queues, nodes, schedulers and usage state. Every scheduler in it takes part
 * @param zone the time zone of prime time and dedicated time
 * @param from the first instant; a job that was submitted earlier arrives then
 * @param tasks the jobs in the order of submission, with rising ids
 */
public record SimulationScenario(List<Change> cluster, ZoneId zone, long from, List<SimulatedJob> tasks) {
    /** Returns a copy in which one scheduler's settings are changed. */
    public SimulationScenario withOverrides(String sched, PolicyOverrides overrides) {
        MutableClusterState state = state();
        tasks.stream()
                .filter(simulatedJob -> !simulatedJob.job().isPending())
                .forEach(simulatedJob -> state.apply(new Change.PutJob(simulatedJob.job())));
        Sched before = state.sched(sched).orElseThrow();
        Sched after = overrides.applyTo(before, state.catalog());
        List<Change> changed = new ArrayList<>(cluster);
        changed.addAll(FairshareUsage.carryOver(state, before, after, from));
        changed.add(new Change.PutObject(after));
        return new SimulationScenario(changed, zone, from, tasks);
    }

    /** The cluster without its jobs. */
    public MutableClusterState state() {
        MutableClusterState state = new MutableClusterState();
        cluster.forEach(state::apply);
        return state;
    }
}
