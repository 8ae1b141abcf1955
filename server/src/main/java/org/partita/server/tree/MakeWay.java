package org.partita.server.tree;

import org.partita.core.job.Dependencies;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Requeues a waiting job, which then stays out of the way until the job that needs its memory has ended. */
record MakeWay(RunId victim, long needy) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        ClusterState state = step.state();
        Job job = state.job(victim.job())
                .filter(found -> found.isRunning(victim) && found.waitPhase() == Run.Wait.WAITING)
                .orElse(null);
        if (job == null || state.job(needy).filter(Job::awaitsRoom).isEmpty()) {
            return false;
        }
        step.put(
                job.in(new JobState.Exiting(job.activeRun().orElseThrow(), Entry.SERVER, true), step.now())
                        .withDependencies(
                                Dependencies.NONE.plus(new Dependency(Dependency.Type.AFTERANY, needy)), step.now())
                        .withComment(
                                "the youngest of the waiting jobs that held the memory or other resources which job  "
                                        + state.idOf(needy) + " needs"),
                Action.STOPPING,
                Entry.SERVER);
        return true;
    }
}
