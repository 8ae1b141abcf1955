package org.partita.server.machine.job;

import org.partita.core.fit.ChargeRule;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.job.RunId;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * Has a running job give back its CPUs while it waits for others, or ask for the rest again. It does nothing
 * for a run that is over, and replies whether the run goes on.
 */
public record Yield(RunId run, boolean waits) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        Job job = step.state()
                .job(run.job())
                .filter(found -> found.isRunning(run))
                .orElse(null);
        if (job == null || waits == (job.waitPhase() == Run.Wait.WAITING)) {
            return job != null;
        }
        Job parental = job.withMembers(job.members().asParental(0));
        if (leaveBorrowedNodes(step, parental)) {
            return false;
        }
        Run present = step.state().budgets().carriedOver(job).activeRun().orElseThrow();
        Run paused = present.isSuspended()
                ? present
                : present.suspended(step.now(), step.state().server().keptWhileWaiting(present));
        Run next = waits
                ? paused.waiting(ChargeRule.forWait(step.state(), paused), step.now())
                : paused.in(Run.Wait.OVER, step.now());
        step.put(
                parental.in(new JobState.Running(next), step.now())
                        .withComment(present.isPinned() ? job.comment() : null),
                waits ? Action.SUSPENDED : Action.RELEASED,
                job.spec().owner().text());
        if (!waits) {
            WaitHolds.update(step, step.state().job(job.id()).stream().toList());
        }
        return true;
    }

    /** An eviction would take a parent's children with it, so it starts again at home before it has any to lose. */
    static boolean leaveBorrowedNodes(Step step, Job job) {
        if (!(job.state() instanceof JobState.Running running)
                || running.run().placement().lenders().isEmpty()) {
            return false;
        }
        step.put(
                job.in(new JobState.Exiting(running.run(), Entry.SERVER, true), step.now())
                        .withComment("on borrowed nodes, where a job can neither have children nor wait"),
                Action.STOPPING,
                Entry.SERVER);
        return true;
    }
}
