package org.partita.server.job.command;

import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.server.state.Transaction;

/**
 * Applies the effects of one job's change on other jobs: it ends the subjobs and children of a deleted or requeued job,
 * and resolves dependencies. The pending work follows from the state itself, so it can be done in batches and resumes
 * after a restart.
 */
public final class CascadingChanges {
    private CascadingChanges() {}

    public static boolean arePending(ClusterState state) {
        return state.childIndex().nextAbandoned().isPresent()
                || state.dependents().nextDueForRewrite().isPresent();
    }

    public static void applyNextBatch(Transaction transaction) {
        ClusterState state = transaction.state();
        for (int i = 0; i < JobControl.MAX_BATCH_JOBS && arePending(state); i++) {
            state.childIndex()
                    .nextAbandoned()
                    .flatMap(state::job)
                    .ifPresentOrElse(
                            child -> terminateOrphan(transaction, child),
                            () -> DependencyBinder.resolveDependencies(
                                    transaction,
                                    state.dependents()
                                            .nextDueForRewrite()
                                            .flatMap(state::job)
                                            .orElseThrow()));
        }
    }

    /** Mail is turned off, so that the owner is told about the array or parent and not about each job below it. */
    private static void terminateOrphan(Transaction transaction, Job child) {
        Job parent =
                transaction.state().job(child.parentOrArrayId().orElseThrow()).orElseThrow();
        String why = "part of job " + transaction.state().fullIdOf(parent.id()) + ", which was "
                + (parent.isDeleted() ? "deleted" : "requeued");
        RunCompletion.terminate(
                transaction,
                JobControl.withoutMail(child),
                parent.deletedBy()
                        .orElse(transaction.serverIdentity().user() + "@"
                                + transaction.serverIdentity().host()),
                why);
    }
}
