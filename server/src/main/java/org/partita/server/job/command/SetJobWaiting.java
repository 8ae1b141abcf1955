package org.partita.server.job.command;

import org.partita.core.fit.ChargeRule;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.job.RunId;
import org.partita.core.state.Actor;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Starts or ends a running job's wait for other jobs. The job gives up its CPUs when the wait starts, and asks for them
 * again when it ends. Does nothing if the run is over. Replies whether the run continues.
 */
public record SetJobWaiting(RunId run, boolean isWaiting) implements StateCommand<Boolean> {
    @Override
    public Boolean decide(Transaction transaction) {
        Job job = transaction
                .state()
                .job(run.job())
                .filter(found -> found.isRunning(run))
                .orElse(null);
        if (job == null || isWaiting == (job.waitPhase() == Run.WaitPhase.WAITING)) {
            return job != null;
        }
        Job parental = job.withMembers(job.members().asParent(0));
        if (requeueIfOnBorrowedNodes(transaction, parental)) {
            return false;
        }
        Run currentRun =
                transaction.state().budgets().withCarryovers(job).activeRun().orElseThrow();
        Run paused = currentRun.isSuspended()
                ? currentRun
                : currentRun.suspended(
                        transaction.now(), transaction.state().server().keptWhileWaiting(currentRun));
        Run next = isWaiting
                ? paused.waiting(ChargeRule.forWait(transaction.state(), paused), transaction.now())
                : paused.withWaitPhase(Run.WaitPhase.OVER, transaction.now());
        transaction.put(
                parental.withState(new JobState.Running(next), transaction.now())
                        .withComment(currentRun.isPinned() ? job.comment() : null),
                isWaiting ? ChangeAction.SUSPENDED : ChangeAction.RELEASED,
                new Actor.ByUser(job.spec().owner().user(), job.spec().owner().host()));
        if (!isWaiting) {
            WaitBudgetClaims.update(
                    transaction, transaction.state().job(job.id()).stream().toList());
        }
        return true;
    }

    /**
     * Evicting a parent would also end its children, so a guest job is requeued to its own partition before it has any.
     * Returns whether it was requeued.
     */
    static boolean requeueIfOnBorrowedNodes(Transaction transaction, Job job) {
        if (!(job.state() instanceof JobState.Running running)
                || running.run().placement().lenders().isEmpty()) {
            return false;
        }
        transaction.put(
                job.withState(new JobState.Exiting(running.run(), Actor.SERVER.text(), true), transaction.now())
                        .withComment("on borrowed nodes, where a job can neither have children nor wait"),
                ChangeAction.STOPPING,
                Actor.SERVER);
        return true;
    }
}
