package org.partita.server.tree.command;

import org.partita.core.job.Dependencies;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.job.RunId;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Requeues a waiting job to resolve a deadlock. A dependency then holds it until the job that needs its memory has
 * ended.
 */
public record RequeueDeadlockVictim(RunId victim, long starvedJob) implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        ClusterState state = transaction.state();
        Job job = state.job(victim.job())
                .filter(found -> found.isRunning(victim) && found.waitPhase() == Run.WaitPhase.WAITING)
                .orElse(null);
        if (job == null || state.job(starvedJob).filter(Job::needsScheduling).isEmpty()) {
            return false;
        }
        transaction.put(
                job.withState(
                                new JobState.Exiting(job.activeRun().orElseThrow(), Actor.SERVER.text(), true),
                                transaction.now())
                        .withDependencies(
                                Dependencies.NONE.plus(new Dependency(Dependency.Type.AFTERANY, starvedJob)),
                                transaction.now())
                        .withComment(
                                "the youngest of the waiting jobs that held the memory or other resources which job  "
                                        + state.fullIdOf(starvedJob) + " needs"),
                ChangeAction.STOPPING,
                Actor.SERVER);
        return true;
    }
}
